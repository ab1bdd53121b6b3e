package engine

import (
	"context"
	"os"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/setup"
)

// Connect gives each tool the hooks and the MCP server that it supports, and returns those for which it worked.
// With a nil write, a tool may save notes only if it could before.
func (e *Engine) Connect(ctx context.Context, write *bool, tools ...string) ([]string, error) {
	return withResult(ctx, e.publishAfter, func() ([]string, error) {
		return setup.Connect(ctx, e.Env, write, tools...)
	})
}

// SetupHooks adds our hooks beside the user's own, with the one rule that lets an agent save its summary unprompted.
func (e *Engine) SetupHooks(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, e.publishAfter, func() ([]string, error) {
		return setup.SetupHooks(ctx, e.Env, tools...)
	})
}

// RemoveHooks takes out exactly what SetupHooks added.
func (e *Engine) RemoveHooks(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, e.publishAfter, func() ([]string, error) {
		return setup.RemoveHooks(ctx, e.Env, tools...)
	})
}

// SetupMCP registers the MCP server. With write set, agents may save notes through it.
func (e *Engine) SetupMCP(ctx context.Context, write bool, tools ...string) ([]string, error) {
	return withResult(ctx, e.publishAfter, func() ([]string, error) {
		return setup.SetupMCP(ctx, e.Env, write, tools...)
	})
}

// RemoveMCP takes out exactly what SetupMCP added.
func (e *Engine) RemoveMCP(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, e.publishAfter, func() ([]string, error) {
		return setup.RemoveMCP(ctx, e.Env, tools...)
	})
}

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
