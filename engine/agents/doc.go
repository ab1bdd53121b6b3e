// Package agents knows each coding agent. It owns the list of tools, and our edits to their settings.
//
//   - spec has the types that describe a tool.
//   - transcript turns what tools write into turns.
//   - claude, codex and the like each describe one tool and read its history; custom reads one that config.json describes.
//   - agentstest has the tests that every adapter must pass.
//
// A tool is a coding agent, an MCP client or a chat app, and its descriptor is all that MemBridge knows of it.
// A transcript is a tool's own record of a session, and an adapter reads one tool's transcripts.
// A turn is one ask and all that the agent did about it. A dialect is how a tool calls hooks and hears their answers.
// The ledger records what we added to a settings file, so that removal takes out only that.
package agents
