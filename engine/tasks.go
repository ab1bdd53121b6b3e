package engine

import (
	"context"
	"time"

	"membridge/engine/capture/tasks"
	"membridge/engine/memory"
	"membridge/engine/recall"
)

// Tasks groups the pieces of work that are derived from entries and git. An id may be a task's, even one that has since
// joined another, or that of a session or an entry in it.
type Tasks struct{ engine *Engine }

// Tasks returns the group.
func (e *Engine) Tasks() Tasks { return Tasks{e} }

// List returns a page of tasks, the most recently active first.
func (t Tasks) List(ctx context.Context, query memory.TaskQuery) (memory.WorkTasks, error) {
	return recall.Tasks(ctx, t.engine.env, query)
}

// Days returns a page of cards, one for each task on each day that it was worked on, newest first.
func (t Tasks) Days(ctx context.Context, query memory.TaskQuery, zone *time.Location) (memory.TaskDays, error) {
	return recall.Days(ctx, t.engine.env, query, zone)
}

// Get returns a task with its part of each of its sessions.
func (t Tasks) Get(ctx context.Context, id string) (memory.TaskDetail, error) {
	return recall.Task(ctx, t.engine.env, id)
}

// Rename gives a task the user's own title. An empty one brings back the derived title.
func (t Tasks) Rename(ctx context.Context, id, title string) error {
	return t.engine.change(ctx, func() error { return tasks.Rename(ctx, t.engine.env, id, title) })
}

// Describe renders tasks as the brief would: one inert line each, within a bound.
func (t Tasks) Describe(list []memory.WorkTask) string {
	return recall.DescribeTasks(t.engine.env, list)
}

// Sessions returns a page of sessions with their titles, tasks and commits, the newest ask first. Statuses do not apply.
func (e *Engine) Sessions(ctx context.Context, query memory.TaskQuery) (memory.Sessions, error) {
	return recall.Sessions(ctx, e.env, query)
}

// DescribeSessions is Describe for sessions.
func (e *Engine) DescribeSessions(list []memory.SessionSummary) string {
	return recall.DescribeSessions(e.env, list)
}

// Dismiss takes a task out of briefs, warnings and offers, until someone works on it again.
func (e *Engine) Dismiss(ctx context.Context, id string) error {
	return e.change(ctx, func() error { return tasks.Dismiss(ctx, e.env, id) })
}
