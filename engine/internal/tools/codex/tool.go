package codex

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"membridge/engine/internal/hook"
	"membridge/engine/internal/tool"
)

// Tool describes Codex.
var Tool = tool.Descriptor{
	ID:      "codex",
	Name:    "Codex",
	Colour:  "#27a58b",
	History: Adapter{},
	Home:    tool.Location{Env: "CODEX_HOME", Default: ".codex"},

	Context:      [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}},
	ContextLimit: 32 << 10,

	HookFile: "hooks.json",
	Hooks: []tool.Hook{
		{Event: "SessionStart"},
		{Event: "SubagentStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PostToolUse", Matcher: "apply_patch|Bash"},
		{Event: "Stop"},
	},
	// It fails a Stop hook that answers with context.
	Dialect: hook.Dialect{
		Event:    hookEvent,
		Answer:   hook.StopWith(hook.Decide("block"), hook.AsContext),
		ParentAt: []string{"payload.forked_from_id"},
	},
	Approval: `Start codex and approve the hooks when it says "Hooks need review".`,
	Allow:    tool.AllowRule{File: "rules/membridge.rules", Text: allowRule},

	MCP: tool.MCPConfig{Files: []string{"config.toml"}, Key: "mcp_servers", ClientName: "codex"},

	Launch: []string{"codex"},
	Resume: []string{"codex", "resume"},
	Shell:  tool.Shell{Marker: "CODEX_THREAD_ID", Session: "CODEX_THREAD_ID", PowerShell: true},
}

// hookEvent never sets Failed: Codex sends a command's output without its status.
func hookEvent(input gjson.Result) hook.Event {
	event := hook.Read(input)
	event.Command = hook.ShellCommand(input, "Bash")
	if event.Command != "" {
		event.Output = input.Get("tool_response").Str
	}
	return event
}

func allowRule(program, _ string) string {
	const rule = `prefix_rule(pattern=[%s, "summary", "add"], decision="allow")`
	return fmt.Sprintf(rule, tool.Quote(filepath.ToSlash(program)))
}
