package engine

import (
	"context"

	"membridge/engine/service/daemon"
)

// Watch is the daemon: it keeps the store and the briefs up to date until the context ends, or it uninstalls MemBridge.
func (e *Engine) Watch(ctx context.Context, options daemon.WatchOptions) error {
	return daemon.Watch(ctx, e.Env, e.teams, options)
}
