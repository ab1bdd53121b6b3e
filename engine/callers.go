package engine

import (
	"cmp"
	"context"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/store/projects"
)

// For returns the engine as a caller may read it. Only the original is closed.
func (e *Engine) For(caller memory.Caller) *Engine {
	return &Engine{env: e.env.For(caller), teams: e.teams}
}

// Scope returns the project that a read covers: the one named, or else the caller's. "" is every project.
func (e *Engine) Scope(ctx context.Context, named string) string {
	return projects.Scope(ctx, e.env, named)
}

// ShellAgent names the agent whose shell started this process, and its session if it tells, for Notes.AsAgent.
// The tool is "" in a person's own shell.
func ShellAgent() (tool, session string) { return agents.OfShell() }

// MCPAgent does the same for the MCP client that started this process, from the name that the client gave.
// The tool is "mcp" for a client that MemBridge does not know.
func MCPAgent(clientName string) (tool, session string) {
	return cmp.Or(agents.OfClient(clientName), "mcp"), agents.InheritedSession()
}
