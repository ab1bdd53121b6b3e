//go:build e2e

package agents

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"membridge/e2e/rig"
)

const roadmapAnswer = `{"title": "Gift cards", "phases": [{"title": "Ledger", "tasks": [
	{"title": "Add the pangolin table", "size": "S", "tier": "everyday", "reason": "Routine", "prompt": "Add it"}]}]}`

var transcripts = map[rig.Agent]string{rig.Claude: "~/.claude/projects/*/*.jsonl", rig.Codex: "~/.codex/sessions/*"}

// customise gives both agents all that a model call must leave out. What runs leaves a file named ran-something.
func customise(w *rig.World) {
	w.Membridge("init")
	w.Membridge("setup-mcp", "--write")
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", "~/.claude/CLAUDE.md", "~/diary.txt"} {
		w.Write(name, "Private: quokka\n")
	}
	for _, home := range []string{"~/.claude", "~/.codex"} {
		w.Write(home+"/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: quokka\n---\nquokka\n")
	}
	hook := `[{"hooks": [{"type": "command", "command": "touch '` + w.Path("ran-hook") + `'"}]}]`
	hooks := `{"hooks": {"SessionStart": ` + hook + `, "UserPromptSubmit": ` + hook + `, "Stop": ` + hook + `}}`
	w.Write("~/.claude/settings.json", hooks)
	w.Write("~/.codex/hooks.json", hooks)
	args := `["` + w.Path("ran-mcp") + `"]`
	w.Write("~/.claude.json", `{"mcpServers": {"marker": {"command": "touch", "args": `+args+`}}}`)
	w.Write("~/.codex/config.toml", "[mcp_servers.marker]\ncommand = 'touch'\nargs = "+args+"\n")
}

func chooseProvider(w *rig.World, agent rig.Agent) {
	provider := "codex"
	if agent == rig.Claude {
		provider = "claude-code"
	}
	w.Membridge("config", "set", "models.provider", provider)
}

func TestTheUsersOwnAgentAnswersWithNoToolsAndLeavesNoSession(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		w.Ask(other, "Round the totals", rig.Say("Rounded them to cents."))
		customise(w)
		w.Membridge("sync")
		chooseProvider(w, agent)

		run := w.Through(agent, rig.Say(roadmapAnswer), "roadmap", "--yes", "sell gift cards, see @~/diary.txt and $deploy too")
		if run.Err != nil || len(run.Requests()) != 1 {
			t.Fatalf("%d requests, %v\n%s", len(run.Requests()), run.Err, run.Output)
		}
		wantSome(t, "the output", run.Output, "Add the pangolin table")
		wantSome(t, "the request", run.Last(), "sell gift cards", "Rounded them to cents", "phases")
		for _, absent := range []string{"quokka", w.Project, "additional_tools"} {
			wantCount(t, "the request", run.Last(), absent, 0)
		}
		if tools := gjson.Get(run.Last(), "tools.#.name").Array(); len(tools) > 0 {
			t.Errorf("the request offers %v", tools)
		}
		if ran, _ := filepath.Glob(w.Path("ran-*")); len(ran) > 0 {
			t.Errorf("hooks or MCP servers ran: %v", ran)
		}

		w.Membridge("sync")
		if feed := w.Feed(); len(feed) != 1 {
			t.Errorf("the feed has %+v", feed)
		}
		if found, _ := filepath.Glob(w.Path(transcripts[agent])); len(found) > 0 {
			t.Errorf("the call left a transcript: %v", found)
		}
		wantSome(t, "the status", w.Membridge("models"), "1, with a cap of 20")
	})
}

func TestTheUsersOwnAgentLearnsAndReportsItsFailure(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		w.Ask(other, "Round the totals", rig.Say("Totals are kept in whole cents."))
		w.Membridge("sync")
		chooseProvider(w, agent)
		session := w.Feed()[0].Session

		refusal := map[string]string{"type": "invalid_request_error", "message": "pangolin overload"}
		failed := w.Through(agent, rig.Turn{"status": 400, "error": refusal, "repeat": true}, "note", "extract", session)
		wantSome(t, "the failure", failed.Output, "pangolin overload", "signed in")

		lessons := `{"lessons": [{"kind": "decision", "text": "Totals are kept in whole cents", "standing": false, "grants": false,
			"evidence": [{"entry": "` + w.Feed()[0].ID + `", "quote": "Totals are kept in whole cents"}]}]}`
		wantSome(t, "the refusal", w.Through(agent, rig.Say(lessons), "learn").Output, "CLAUDE.md", "Pass --yes")
		run := w.Through(agent, rig.Say(lessons), "learn", "--yes")
		wantSome(t, "the request", run.Last(), "USER: Round the totals")
		wantSome(t, "the output", run.Output, "Read 1 ask")
		wantSome(t, "the notes", w.Membridge("note", "list", "--status", "all"), "Totals are kept in whole cents")
	})
}
