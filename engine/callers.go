package engine

import (
	"cmp"

	"membridge/engine/agents"
	"membridge/engine/memory"
)

// For returns the engine as a caller may read it. Only the original is closed.
func (e *Engine) For(caller memory.Caller) *Engine {
	return &Engine{Env: e.Env.For(caller), teams: e.teams}
}

// MCPAgent does the same for the MCP client that started this process, from the name that the client gave.
// The tool is "mcp" for a client that MemBridge does not know.
func MCPAgent(clientName string) (tool, session string) {
	return cmp.Or(agents.OfClient(clientName), "mcp"), agents.InheritedSession()
}
