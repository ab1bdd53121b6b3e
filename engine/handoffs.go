package engine

import (
	"context"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
)

// Handoffs groups the ways to pass work from one agent to another.
type Handoffs struct{ engine *Engine }

// Handoffs returns the group.
func (e *Engine) Handoffs() Handoffs { return Handoffs{e} }

// HandoffOptions choose the work. With no Session, it is the project's latest unfinished session, or else its latest.
type HandoffOptions struct {
	Session string
	// Project is a path, name or id. When it is empty and the current folder has nothing unfinished, any project's work will do.
	Project string
	// Unfinished refuses work that is done.
	Unfinished bool
	// Unlanded takes work that is done too, unless it has landed or was dismissed.
	Unlanded bool
}

// Get builds a handoff, and writes nothing.
func (h Handoffs) Get(ctx context.Context, options HandoffOptions) (memory.Handoff, error) {
	return handoff.Get(ctx, h.engine.env, handoff.Options(options))
}

// Save builds a handoff into its worktree's .membridge/handoff.md, keeping what the user wrote there.
func (h Handoffs) Save(ctx context.Context, options HandoffOptions) (memory.Handoff, error) {
	return handoff.Save(ctx, h.engine.env, handoff.Options(options))
}

// Document reads a project's "handoff.md" or "project-context.md". One that does not exist is empty.
func (h Handoffs) Document(ctx context.Context, ref, name string) (string, error) {
	return handoff.Document(ctx, h.engine.env, ref, name)
}

// SaveDocument writes one of those files as the user gave it.
func (h Handoffs) SaveDocument(ctx context.Context, ref, name, text string) error {
	return handoff.SaveDocument(ctx, h.engine.env, ref, name, text)
}

// Launch returns the command that carries a handoff on in a tool. If the work came from
// that tool in the first place, the command resumes the tool's own session.
func (h Handoffs) Launch(ctx context.Context, toolID string, options HandoffOptions) (memory.Launch, error) {
	return handoff.Launch(ctx, h.engine.env, toolID, handoff.Options(options))
}

// Asker reads what is new, and returns the session of an agent that calls in the midst of a turn; tool and session are
// what MCPAgent gave. It waits a few seconds for a transcript that is written late, and gives "" if none shows the turn.
// A paused project is refused.
func (h Handoffs) Asker(ctx context.Context, ref, tool, session string) (string, error) {
	return pipeline.AwaitAsker(ctx, h.engine.env, pipeline.Asker{Project: ref, Tool: tool, Session: session})
}

// OpenTerminal runs `membridge to TOOL` for a session in a new terminal window, for callers that have no terminal.
// Its error gives the command to run by hand.
func (h Handoffs) OpenTerminal(ctx context.Context, toolID, session string) error {
	return handoff.OpenTerminal(ctx, h.engine.env, toolID, session)
}

// Surroundings describes a project's worktrees, and the servers that run in them, for an agent.
func (h Handoffs) Surroundings(ctx context.Context, ref string) (string, error) {
	return handoff.Surroundings(ctx, h.engine.env, ref)
}
