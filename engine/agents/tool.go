package agents

import "membridge/engine/agents/spec"

// ClaudeDesktop lists its MCP servers in the commonest form.
var ClaudeDesktop = spec.Descriptor{
	ID:   "claude-desktop",
	Name: "Claude Desktop",
	Home: spec.Location{Default: "Claude", AppData: true},
	MCP:  spec.MCPConfig{Files: []string{"claude_desktop_config.json"}, Key: "mcpServers"},
}

// The chat apps whose exports package chats reads.
var (
	ChatGPT  = spec.Descriptor{ID: "chatgpt", Name: "ChatGPT", Chat: true}
	ClaudeAI = spec.Descriptor{ID: "claude-ai", Name: "claude.ai", Chat: true}
)
