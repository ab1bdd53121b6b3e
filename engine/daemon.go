package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
)

// StartDaemon runs this program's `daemon` command in the background, unless a daemon runs, and returns its process id.
func (e *Engine) StartDaemon(ctx context.Context, args ...string) (int, error) {
	return daemon.StartDaemon(ctx, e.env, args...)
}

// StopDaemon stops the watcher, and reports whether there was one.
func (e *Engine) StopDaemon(ctx context.Context) (bool, error) {
	return daemon.StopDaemon(ctx, e.env)
}

// Diagnose logs an error under a new id, and returns what may be said of it to an agent:
// the advice of an error that is the caller's own, and otherwise only the id.
func (e *Engine) Diagnose(ctx context.Context, operation string, err error) string {
	return daemon.Diagnose(ctx, e.env, operation, err)
}

// Diagnostics describes the installation for a bug report. It holds counts and causes, and none of the user's words.
func (e *Engine) Diagnostics(ctx context.Context) (memory.Diagnostics, error) {
	return daemon.Diagnostics(ctx, e.env)
}

// Status describes the store, the daemon and each tool. It is cheap, and works with a broken config.
func (e *Engine) Status(ctx context.Context) (memory.Status, error) {
	return daemon.Status(ctx, e.env)
}

// Doctor lists the problems of Status and those that take longer to find, each with its fix.
func (e *Engine) Doctor(ctx context.Context) ([]memory.Problem, error) {
	return daemon.Doctor(ctx, e.env)
}

// WatchOptions adjust Watch.
type WatchOptions struct {
	// TakeOver stops a running daemon first. Without it, Watch returns ErrWatching.
	TakeOver bool
	// Ready is called once this process is the daemon, before the first sync.
	Ready func()
	// Progress is called during imports, and Synced after each sync.
	Progress func(memory.Progress)
	Synced   func(memory.SyncReport, error)
}

// ErrWatching means that another process already watches this store.
var ErrWatching = daemon.ErrWatching

// Watch is the daemon: it keeps the store and the briefs up to date until the context ends, or it uninstalls MemBridge.
func (e *Engine) Watch(ctx context.Context, options WatchOptions) error {
	return daemon.Watch(ctx, e.env, e.teams, daemon.WatchOptions(options))
}
