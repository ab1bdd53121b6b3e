package engine

import (
	"context"

	"membridge/engine/agents/transcript/summary/call"
	"membridge/engine/capture"
	"membridge/engine/capture/tasks"
	"membridge/engine/memory"
)

// ImportChats stores the chosen conversations in a project, redacted. Importing one again adds only what is new in it.
func (e *Engine) ImportChats(ctx context.Context, options capture.ChatOptions) (memory.ChatImport, error) {
	return withResult(ctx, e.change, func() (memory.ChatImport, error) {
		return capture.ImportChats(ctx, e.Env, options)
	})
}

// SummaryAnswer is what `membridge summary add` says when it succeeds, and what a transcript must show of it.
func SummaryAnswer(options Options) string {
	if options.IsReadOnly() {
		return call.Accepted
	}
	return call.Saved
}

// Log records work by hand, as a session of one entry, and brings the project's brief up to date.
func (e *Engine) Log(ctx context.Context, log memory.WorkLog) (memory.Entry, error) {
	return withResult(ctx, e.change, func() (memory.Entry, error) {
		return capture.LogWork(ctx, e.Env, log)
	})
}

// RenameTask gives a task the user's own title. An empty one brings back the derived title.
func (e *Engine) RenameTask(ctx context.Context, id, title string) error {
	return e.change(ctx, func() error { return tasks.Rename(ctx, e.Env, id, title) })
}

// Dismiss takes a task out of briefs, warnings and offers, until someone works on it again.
func (e *Engine) Dismiss(ctx context.Context, id string) error {
	return e.change(ctx, func() error { return tasks.Dismiss(ctx, e.Env, id) })
}
