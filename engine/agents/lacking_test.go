package agents

import (
	"strings"
	"testing"

	"membridge/engine/system/paths"
)

// olderSettings are Claude Code's, from before shell commands were heard.
func olderSettings(matcher string) string {
	const ours = `"hooks": [{"type": "command", "command": "'` + hookPath + `' claude-code", "timeout": 10}]`
	text := `{"hooks": {"PostToolUse": [{"matcher": "` + matcher + `", ` + ours + `}]`
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop", "StopFailure"} {
		text += `, "` + event + `": [{` + ours + `}]`
	}
	return text + "}}"
}

func TestAnOlderInstallGainsOnlyWhatItLacks(t *testing.T) {
	for matcher, want := range map[string]int{"Read|Edit|MultiEdit|Write|NotebookEdit": 3, "Edit": 3, "Edit|Bash": 2, "*": 1} {
		scratchHome(t)
		claude := listed("claude-code")
		path := claude.File(paths.Home(), claude.HookFile)
		put(path, olderSettings(matcher))
		if !LacksHooks(paths.Home(), claude) {
			t.Errorf("%s: nothing is lacking", matcher)
		}
		if got := action(InstallHooks(paths.Home(), ledger{}, claude.ID, hookPath)); got != "updated" || LacksHooks(paths.Home(), claude) {
			t.Errorf("%s: %s, to %s", matcher, got, get(path))
		}
		if got := len(readJSON(path).ourHooks(claude, "PostToolUse")); got != want || !strings.Contains(get(path), matcher) {
			t.Errorf("%s: got %s", matcher, get(path))
		}
	}
}

func TestAFreshInstallLacksNothing(t *testing.T) {
	scratchHome(t)
	for _, tool := range All() {
		absent := LacksHooks(paths.Home(), tool)
		action(InstallHooks(paths.Home(), ledger{}, tool.ID, hookPath))
		if absent || LacksHooks(paths.Home(), tool) {
			t.Errorf("%s lacks hooks", tool.ID)
		}
	}
}

func TestAnOlderPluginLacksHooks(t *testing.T) {
	scratchHome(t)
	opencode := listed("opencode")
	path := opencode.File(paths.Home(), opencode.HookFile)
	action(InstallHooks(paths.Home(), ledger{}, opencode.ID, hookPath))
	put(path, strings.Replace(get(path), ", 'bash'", "", 1))
	if !LacksHooks(paths.Home(), opencode) {
		t.Error("nothing is lacking")
	}
}

// Codex withdraws its trust from an entry that changes.
func TestCodexEntriesStayAsReleased(t *testing.T) {
	if UsesPowerShell("codex") {
		t.Skip("the released entry could not run in PowerShell")
	}
	scratchHome(t)
	codex := listed("codex")
	const ours = `"hooks":[{"type":"command","command":"'` + hookPath + `' codex","timeout":10}]}]`
	released := `{"hooks":{"SessionStart":[{` + ours + `,"UserPromptSubmit":[{` + ours +
		`,"PostToolUse":[{"matcher":"apply_patch|Bash",` + ours + `,"Stop":[{` + ours + `}}`
	put(codex.File(paths.Home(), codex.HookFile), released)
	if !LacksHooks(paths.Home(), codex) {
		t.Error("the hook for subagents is not missed")
	}
	action(InstallHooks(paths.Home(), ledger{}, codex.ID, hookPath))
	got := get(codex.File(paths.Home(), codex.HookFile))
	if !strings.HasPrefix(got, strings.TrimSuffix(released, "}}")) || !strings.Contains(got, "SubagentStart") || LacksHooks(paths.Home(), codex) {
		t.Errorf("got %s", got)
	}
}
