package engine

import (
	"context"
	"os"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/setup"
)

// System groups what concerns the installation itself: starting at login, updating and uninstalling.
type System struct{ engine *Engine }

// System returns the group.
func (e *Engine) System() System { return System{e} }

// Autostart reports whether MemBridge starts at login.
func (s System) Autostart(ctx context.Context) (bool, error) {
	return setup.Autostart(ctx, s.engine.env)
}

// SetAutostart makes the app, or where there is none the daemon, start at login from the next one on.
func (s System) SetAutostart(ctx context.Context, on bool) error {
	return setup.SetAutostart(ctx, s.engine.env, on)
}

// UpdateStatus returns what the last check found. It makes no request.
func (s System) UpdateStatus(ctx context.Context) (memory.Update, error) {
	return setup.UpdateStatus(s.engine.env.Store(ctx))
}

// CheckUpdate asks the release address which version is the newest.
func (s System) CheckUpdate(ctx context.Context) (memory.Update, error) {
	return setup.CheckUpdate(ctx, s.engine.env)
}

// InstallUpdate replaces this program, or its app, with a newer release if there is one. After an error nothing has changed.
func (s System) InstallUpdate(ctx context.Context) (memory.Update, error) {
	return setup.InstallUpdate(ctx, s.engine.env)
}

// UninstallOptions adjust Uninstall.
type UninstallOptions struct {
	// DryRun lists what would be removed, and changes nothing.
	DryRun bool
	// DeleteData also deletes the store, its settings and its secrets. The engine cannot be used afterwards.
	DeleteData bool
}

// Uninstall stops the daemon and takes out all that MemBridge put elsewhere: hooks, MCP entries, blocks,
// exclude lines, links and the login item. It leaves the program itself.
func (s System) Uninstall(ctx context.Context, options UninstallOptions) ([]memory.FileChange, error) {
	env := s.engine.env
	if !options.DryRun && env.DaemonPID() != os.Getpid() {
		if _, err := daemon.StopDaemon(ctx, env); err != nil {
			return nil, err
		}
	}
	return setup.Uninstall(ctx, env, setup.UninstallOptions(options))
}
