package engine

import (
	"context"
	"os"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/setup"
)

// Uninstall stops the daemon and takes out all that MemBridge put elsewhere: hooks, MCP entries, blocks,
// exclude lines, links and the login item. It leaves the program itself.
func (e *Engine) Uninstall(ctx context.Context, options setup.UninstallOptions) ([]memory.FileChange, error) {
	env := e.Env
	if !options.DryRun && env.DaemonPID() != os.Getpid() {
		if _, err := daemon.StopDaemon(ctx, env); err != nil {
			return nil, err
		}
	}
	return setup.Uninstall(ctx, env, options)
}
