package engine

import (
	"context"

	"membridge/engine/capture/tasks"
)

// RenameTask gives a task the user's own title. An empty one brings back the derived title.
func (e *Engine) RenameTask(ctx context.Context, id, title string) error {
	return e.change(ctx, func() error { return tasks.Rename(ctx, e.Env, id, title) })
}

// Dismiss takes a task out of briefs, warnings and offers, until someone works on it again.
func (e *Engine) Dismiss(ctx context.Context, id string) error {
	return e.change(ctx, func() error { return tasks.Dismiss(ctx, e.Env, id) })
}
