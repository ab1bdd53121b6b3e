//go:build e2e

package agents

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"membridge/e2e/rig"
)

const otherDid = "Added the tapir search module."

var allowShell = map[rig.Agent][]string{rig.Gemini: {"--allowed-tools=run_shell_command"}}

func eachOther(t *testing.T, files map[string]string, test func(t *testing.T, w *rig.World, agent rig.Agent)) {
	eachOf(t, []rig.Agent{rig.Gemini, rig.Opencode, rig.Copilot}, files, test)
}

func TestWorkPassesToAnotherToolAndBack(t *testing.T) {
	eachOther(t, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Ask(agent, "Add search", agent.Create(w.Path("search.js"), "search"), rig.Say(otherDid))
		w.Membridge("sync")
		if feed := w.Feed(); len(feed) != 1 || feed[0].Tool != string(agent) || feed[0].Ask != "Add search" ||
			feed[0].State != "done" ||
			!slices.Equal(feed[0].Files, []string{"search.js"}) {
			t.Fatalf("the feed is %+v", feed)
		}
		wantCount(t, "Claude Code's request",
			w.Ask(rig.Claude, "Add logout", rig.Claude.Create("logout.js", "logout"), rig.Say(claudeDid)).Last(),
			otherDid, 1)
		w.Membridge("sync")
		if status := w.Git("status", "--porcelain"); status != "?? logout.js\n?? search.js" {
			t.Errorf("git status is %q", status)
		}
		if agent != rig.Copilot { // the others have no rules folder
			w.Membridge("projects", "inject", "--mode", "pointer")
		}
		read := followPointer(agent)
		if agent == rig.Gemini { // its shell refuses a command inside a command
			read["call"] = rig.Gemini.Shell("cat .git/membridge/brief.md")["call"]
		}
		run := w.Try(agent, "What is left?", []rig.Turn{read, rig.Say("Nothing.")}, allowShell[agent]...)
		wantCount(t, "the request", run.Last(), claudeDid, 1)
	})
}

// A system prompt that changes cannot be cached, and opencode reads its context files again for each request.
func TestOpencodesSystemPromptStaysTheSameThroughATurn(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Opencode}, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Membridge("log", "--intent", "Add login", "--summary", codexDid)
		var turns []rig.Turn
		for _, name := range []string{"alpaca", "bison"} {
			work := fmt.Sprintf("'%s' log --intent 'Add the %s' --summary Done", rig.Source("build/bin/membridge"), name)
			turns = append(turns, agent.Shell(work))
		}
		requests := w.Ask(agent, "Add search", append(turns, rig.Say(otherDid))...).Requests()
		wantSome(t, "the brief", w.Read(".git/membridge/brief.md"), "bison")
		prompts := map[string]bool{}
		for _, request := range requests {
			prompts[gjson.Get(request, `[system,messages.#(role=="system")#]`).Raw] = true
		}
		if len(requests) != 3 || len(prompts) != 1 {
			t.Errorf("%d requests had %d system prompts", len(requests), len(prompts))
		}
		for prompt := range prompts {
			wantSome(t, "the system prompt", prompt, w.Project)
		}
	})
}

func TestOtherToolsHooksBriefAndWarn(t *testing.T) {
	eachOther(t, map[string]string{"AGENTS.md": sharedRules, "GEMINI.md": "@./AGENTS.md\n"},
		func(t *testing.T, w *rig.World, agent rig.Agent) {
			w.Membridge("setup-hooks", "--yes")
			w.Ask(rig.Codex, "Add the ocelot discount", rig.Codex.Create("cart.js", "cart"), rig.Say(codexDid))
			read := map[rig.Agent]rig.Turn{
				rig.Gemini:   rig.Call("read_file", map[string]string{"file_path": "cart.js"}),
				rig.Opencode: rig.Call("read", map[string]string{"filePath": w.Path("cart.js")}),
				rig.Copilot:  rig.Call("view", map[string]string{"path": w.Path("cart.js")}),
			}[agent]
			run := w.Ask(agent, "Add search", read, agent.Create(w.Path("search.js"), "search"), rig.Say(otherDid))
			wantCount(t, "the request", run.Last(), codexDid, 1)
			wantCount(t, "the request", run.Last(), sharedRules, 1)
			wantCount(t, "the request", run.Last(), "was changed by another session", 1)
			if len(run.Requests()) != 3 {
				t.Errorf("a script's turn was continued:\n%s", run.Output)
			}
		})
}

func TestOtherToolsSaveACheckpointAndHearNews(t *testing.T) {
	eachOther(t, nil, saveACheckpointAndHearNews)
}

func saveACheckpointAndHearNews(t *testing.T, w *rig.World, agent rig.Agent) {
	w.Write("~/.membridge/config.json", `{"targets": []}`)
	w.Membridge("setup-hooks", "--yes")
	save := agent.Shell(
		"'" + w.Path("~/.membridge/bin/membridge") + "' summary add <<'EOF'\ndid: Shoppers can search.\nEOF",
	)
	save["if"] = "save one summary"
	answer := rig.Say(otherDid)
	if agent == rig.Qwen {
		// On a busy machine its transcript falls behind a model that takes no time, and a hook will not wait long.
		answer["delay_ms"] = 5000
	}
	term := w.Open(agent, "Add search", agent.Create(w.Path("search.js"), "search"), answer, save,
		rig.Say("Checkpoint done."), rig.Say("Second answer."))
	term.WaitFor("Checkpoint done.")
	w.Membridge("sync")
	if feed := w.Feed(); len(feed) != 1 || feed[0].DidSource != "distilled" {
		t.Errorf("the feed is %+v\n%s", feed, term.Screen())
	}
	w.Ask(rig.Codex, "Add login", rig.Codex.Create("login.js", "login"), rig.Say(codexDid))
	term.Type("Explain the taxes")
	term.WaitFor("Second answer.")
	wantCount(t, "the request", term.Last(), codexDid, 1)
}

func TestOtherToolsCallMCP(t *testing.T) {
	eachOther(t, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Write("~/.membridge/config.json", `{"targets": []}`)
		w.Membridge("log", "--intent", "Add login", "--summary", codexDid)
		w.Membridge("setup-mcp", "--yes")
		name := map[rig.Agent]string{rig.Gemini: "mcp_membridge_search_memory", rig.Opencode: "membridge_search_memory", rig.Copilot: "membridge-search_memory"}[agent]
		var args []string
		if agent == rig.Gemini {
			args = []string{"--allowed-tools=" + name}
		}
		run := w.Try(
			agent,
			"Look it up",
			[]rig.Turn{rig.Call(name, map[string]string{"query": "login"}), rig.Say("Found it.")},
			args...)
		wantSome(t, "the request", run.Last(), "walrus")
	})
}
