package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/service/setup"
)

// Agents groups the changes to other tools' settings. Each needs the user's say-so.
// With no tools named, a method acts on all that are present.
type Agents struct{ engine *Engine }

// Agents returns the group.
func (e *Engine) Agents() Agents { return Agents{e} }

// List describes every tool that can take hooks or MCP.
func (a Agents) List(ctx context.Context) ([]memory.Integration, error) {
	return setup.List(ctx, a.engine.env)
}

// Offer lists the installed tools that the first-run question would connect. It is empty once that was answered.
func (a Agents) Offer(ctx context.Context) ([]memory.Integration, error) {
	return setup.Offer(ctx, a.engine.env)
}

// EndOffer records that the first-run question was answered. Connect does so too.
func (a Agents) EndOffer(ctx context.Context) error {
	return setup.EndOffer(a.engine.env.Store(ctx))
}

// Connect gives each tool the hooks and the MCP server that it supports, and returns those for which it worked.
// With a nil write, a tool may save notes only if it could before.
func (a Agents) Connect(ctx context.Context, write *bool, tools ...string) ([]string, error) {
	return withResult(ctx, a.engine.publishAfter, func() ([]string, error) {
		return setup.Connect(ctx, a.engine.env, write, tools...)
	})
}

// SetupHooks adds our hooks beside the user's own, with the one rule that lets an agent save its summary unprompted.
func (a Agents) SetupHooks(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, a.engine.publishAfter, func() ([]string, error) {
		return setup.SetupHooks(ctx, a.engine.env, tools...)
	})
}

// RemoveHooks takes out exactly what SetupHooks added.
func (a Agents) RemoveHooks(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, a.engine.publishAfter, func() ([]string, error) {
		return setup.RemoveHooks(ctx, a.engine.env, tools...)
	})
}

// SetupMCP registers the MCP server. With write set, agents may save notes through it.
func (a Agents) SetupMCP(ctx context.Context, write bool, tools ...string) ([]string, error) {
	return withResult(ctx, a.engine.publishAfter, func() ([]string, error) {
		return setup.SetupMCP(ctx, a.engine.env, write, tools...)
	})
}

// RemoveMCP takes out exactly what SetupMCP added.
func (a Agents) RemoveMCP(ctx context.Context, tools ...string) ([]string, error) {
	return withResult(ctx, a.engine.publishAfter, func() ([]string, error) {
		return setup.RemoveMCP(ctx, a.engine.env, tools...)
	})
}

// MCPSnippet is what to paste into a client's settings by hand. An unknown client gets the commonest form.
func (a Agents) MCPSnippet(ctx context.Context, tool string, write bool) (string, error) {
	return setup.MCPSnippet(ctx, a.engine.env, tool, write)
}

// InstallWrappers makes an mb-<tool> command in dir for each tool. A file that is there already is left alone.
func (a Agents) InstallWrappers(ctx context.Context, dir string, tools ...string) ([]memory.FileChange, error) {
	return setup.InstallWrappers(ctx, a.engine.env, dir, tools...)
}
