package engine

import (
	"context"
	"time"

	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/recall/models"
)

// BriefOptions say whose brief is wanted.
type BriefOptions struct {
	// Project is a path, name or id; the current folder's when empty. A path also says which worktree.
	Project string
	// For is a tool, which then sees other tools' work before its own.
	For string
	// Budget is in tokens; the briefTokens setting when 0.
	Budget int
}

// Brief renders what an agent starting in a project should know. With nothing to say, its text is empty.
func (e *Engine) Brief(ctx context.Context, options BriefOptions) (memory.Brief, error) {
	return recall.Brief(ctx, e.env, recall.BriefOptions(options))
}

// Digest is a longer brief, for pasting into a chat.
func (e *Engine) Digest(ctx context.Context, ref string) (memory.Brief, error) {
	return recall.Digest(ctx, e.env, ref)
}

// Describe renders entries, and then any remarks, as the brief would: one inert line each, within a bound.
func (e *Engine) Describe(ctx context.Context, entries []memory.Entry, remarks []string) string {
	return recall.Describe(ctx, e.env, entries, remarks)
}

// DescribeResults is Describe for a search.
func (e *Engine) DescribeResults(ctx context.Context, found memory.SearchResults) string {
	return recall.DescribeResults(ctx, e.env, found)
}

// Feed returns a page of entries, newest first.
func (e *Engine) Feed(ctx context.Context, query memory.FeedQuery) (memory.Feed, error) {
	return recall.Feed(ctx, e.env, query)
}

// Facets lists the people and tools that have work in the store.
func (e *Engine) Facets(ctx context.Context) (memory.Facets, error) {
	return recall.Facets(ctx, e.env)
}

// Activity counts asks by day and tool over the last days, oldest first. An empty project means all.
func (e *Engine) Activity(ctx context.Context, project string, days int, zone *time.Location) ([]memory.DayCount, error) {
	return recall.Activity(ctx, e.env, project, days, zone)
}

// MemoryLog returns the text of a project's .membridge/memory.md.
func (e *Engine) MemoryLog(ctx context.Context, ref string) (string, error) {
	return publish.MemoryLog(ctx, e.env, ref)
}

// Injections lists what hooks told a project's sessions, or one of them, newest first. They are kept for 30 days.
func (e *Engine) Injections(ctx context.Context, project, session string, limit int) ([]memory.Injection, error) {
	return recall.Injections(ctx, e.env, project, session, limit)
}

// Session returns a whole redacted conversation. The id is a session's or an entry's, or a unique start of one.
func (e *Engine) Session(ctx context.Context, id string) (memory.Session, error) {
	return recall.Session(ctx, e.env, id)
}

// Why returns the work behind a file, or with a line number above 0, behind that line.
func (e *Engine) Why(ctx context.Context, projectRef, file string, line int) (memory.Why, error) {
	return recall.Why(ctx, e.env, projectRef, file, line)
}

// Search ranks whole sessions, and notes, for any text: by its words, by its meaning, or by both.
// When the embeddings server fails, it goes by words and says so.
func (e *Engine) Search(ctx context.Context, query memory.SearchQuery) (memory.SearchResults, error) {
	return recall.Search(ctx, e.env, models.New(e.env).Embed, query)
}

// Stats counts asks and new notes for each of the last days, with totals by tool and tag. An empty project means all.
func (e *Engine) Stats(ctx context.Context, project string, days int) (memory.Stats, error) {
	// Counting what waits for review may find a note stale.
	return withResult(ctx, e.publishAfter, func() (memory.Stats, error) { return recall.Stats(ctx, e.env, project, days) })
}

// Turn is Session with the named entry alone. A session's id gives its last.
func (e *Engine) Turn(ctx context.Context, id string) (memory.Session, error) {
	return recall.Turn(ctx, e.env, id)
}

// DescribeTurn renders what matters most of a turn, in about 500 tokens.
func (e *Engine) DescribeTurn(turn memory.Turn) string { return recall.DescribeTurn(e.env, turn) }

// How returns the commands that work in a project, best first: all of them, or those that answer a question.
func (e *Engine) How(ctx context.Context, projectRef, question string) (memory.KnownCommands, error) {
	return recall.How(ctx, e.env, projectRef, question)
}

// DescribeCommands is Describe for known commands.
func (e *Engine) DescribeCommands(known memory.KnownCommands) string {
	return recall.DescribeCommands(known)
}

// Fix returns what made an error go away before, best first. The error is a command's output, or a part of it.
func (e *Engine) Fix(ctx context.Context, projectRef, errorText string) (memory.Fixes, error) {
	return recall.Fix(ctx, e.env, projectRef, errorText)
}

// DescribeFixes is Describe for fixes.
func (e *Engine) DescribeFixes(found memory.Fixes) string { return recall.DescribeFixes(e.env, found) }
