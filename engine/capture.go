package engine

import (
	"context"
	"io"

	"membridge/engine/agents/transcript/summary/call"
	"membridge/engine/capture"
	"membridge/engine/memory"
	"membridge/engine/store/state"
)

// IsChatExport reports whether a file's content is a ChatGPT or claude.ai data export.
func IsChatExport(path string) bool {
	return capture.IsChatExport(path)
}

// ChatOptions name an export, and what to take from it.
type ChatOptions struct {
	// Path is the zip, or its conversations.json.
	Path string
	// Project is a path, name or id; the current folder's when empty.
	Project string
	// IDs are the conversations to import.
	IDs      []string
	Progress func(memory.Progress)
}

// Chats lists the conversations in an export, newest first. It stores nothing.
func (e *Engine) Chats(ctx context.Context, options ChatOptions) ([]memory.Chat, error) {
	return capture.Chats(ctx, e.env, capture.ChatOptions(options))
}

// ImportChats stores the chosen conversations in a project, redacted. Importing one again adds only what is new in it.
func (e *Engine) ImportChats(ctx context.Context, options ChatOptions) (memory.ChatImport, error) {
	return withResult(ctx, e.change, func() (memory.ChatImport, error) {
		return capture.ImportChats(ctx, e.env, capture.ChatOptions(options))
	})
}

// Scan reports where each tool's history is looked for and how much is there. It writes nothing, and needs no store.
func Scan(options Options) ([]memory.ToolStatus, error) {
	return capture.ScanMachine(state.Options(options))
}

// Scan is the function of that name, for this store.
func (e *Engine) Scan(ctx context.Context) ([]memory.ToolStatus, error) {
	return capture.Scan(ctx, e.env)
}

// PreviewAdapter shows what a custom adapter would read, before it is saved. It stores nothing.
func (e *Engine) PreviewAdapter(ctx context.Context, adapter memory.CustomAdapter) (memory.AdapterPreview, error) {
	return capture.PreviewAdapter(ctx, e.env, adapter)
}

// TestAdapter is PreviewAdapter for a built-in or saved adapter.
func (e *Engine) TestAdapter(ctx context.Context, id string) (memory.AdapterPreview, error) {
	return capture.TestAdapter(ctx, e.env, id)
}

// AddSummary saves a summary, redacted, of a session in dir's project. It shows after the next sync.
// Where the state folder is read-only, it only checks the summary, which is then taken from the agent's transcript.
func AddSummary(options Options, dir string, input io.Reader) (memory.Checkpoint, error) {
	return capture.AddSummary(state.Options(options), dir, input)
}

// SummaryAnswer is what `membridge summary add` says when it succeeds, and what a transcript must show of it.
func SummaryAnswer(options Options) string {
	if state.Options(options).IsReadOnly() {
		return call.Accepted
	}
	return call.Saved
}

// Log records work by hand, as a session of one entry, and brings the project's brief up to date.
func (e *Engine) Log(ctx context.Context, log memory.WorkLog) (memory.Entry, error) {
	return withResult(ctx, e.change, func() (memory.Entry, error) {
		return capture.LogWork(ctx, e.env, log)
	})
}

// TrackChanges notes the state of a project's checkout. The function that it returns lists the files
// changed or committed since, relative to the checkout; outside git it lists none.
func (e *Engine) TrackChanges(ctx context.Context, project string) (func(context.Context) []string, error) {
	return capture.TrackChanges(ctx, e.env, project)
}
