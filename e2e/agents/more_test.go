//go:build e2e

package agents

import (
	"slices"
	"strings"
	"testing"

	"membridge/e2e/rig"
)

func eachOf(t *testing.T, agents []rig.Agent, files map[string]string, test func(*testing.T, *rig.World, rig.Agent)) {
	t.Parallel()
	for _, agent := range agents {
		t.Run(string(agent), func(t *testing.T) {
			rig.Need(t, agent)
			t.Parallel()
			w := rig.New(t, files)
			w.Install(agent)
			test(t, w, agent)
		})
	}
}

func wantCaptured(t *testing.T, w *rig.World, agent rig.Agent) {
	t.Helper()
	w.Membridge("sync")
	feed := w.Feed()
	if len(feed) == 0 || feed[0].Tool != string(agent) || feed[0].Ask != "Add search" || feed[0].State != "done" ||
		feed[0].Did != otherDid || !slices.Equal(feed[0].Files, []string{"search.js"}) {
		t.Fatalf("the feed is %+v", feed)
	}
}

// These tools are slow to start, so each run shows several things.
func TestMoreToolsAreBriefedWarnedAndCaptured(t *testing.T) {
	agents := []rig.Agent{rig.Qwen, rig.Pi, rig.Cline, rig.Kilo}
	eachOf(t, agents, map[string]string{"AGENTS.md": sharedRules}, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Membridge("setup-hooks", "--yes")
		w.Membridge("setup-mcp", "--yes")
		fixThenBreakAgain(t, w, rig.Codex)
		w.Membridge("log", "--intent", "Add login", "--summary", codexDid)
		price, query := w.Path("price.js"), map[string]string{"query": "login"}
		read := map[rig.Agent]rig.Turn{
			rig.Qwen:  rig.Call("read_file", map[string]string{"file_path": price}),
			rig.Pi:    rig.Call("read", map[string]string{"path": price}),
			rig.Cline: rig.Call("read_files", map[string]any{"files": []any{map[string]string{"path": price}}}),
			rig.Kilo:  rig.Call("read", map[string]string{"filePath": price}),
		}[agent]
		search := map[rig.Agent]rig.Turn{
			rig.Qwen: rig.Call("tool_call", map[string]any{"name": "mcp__membridge__search_memory", "arguments": query}),
			rig.Pi: rig.Call("codemode",
				map[string]string{"code": `return await tools.mcp__membridge__search_memory({query: "login"})`}),
			rig.Cline: rig.Call("membridge__search_memory", query),
			rig.Kilo:  rig.Call("membridge_search_memory", query),
		}[agent]
		run := w.Ask(agent, "Add search", read, agent.Shell(priceCheck), search,
			agent.Create(w.Path("search.js"), "search"), rig.Say(otherDid))
		requests := run.Requests()
		if len(requests) != 5 {
			t.Fatalf("the model got %d requests:\n%s", len(requests), run.Output)
		}
		wantCount(t, "the first request", requests[0], sharedRules, 1)
		wantCount(t, "the first request", requests[0], "wombat ledger", 1)
		wantCount(t, "the request after a read", requests[1], "was changed by another session", 1)
		wantCount(t, "the request after a failure", requests[2], fixedBefore, 1)
		wantCount(t, "the request after a search", requests[3], "walrus", strings.Count(requests[2], "walrus")+1)
		wantCaptured(t, w, agent)
		wantSome(t, "the search", w.Membridge("search", "price.test.js", "--tool", string(agent)), "Add search")
	})
}

func TestMoreToolsFollowThePointer(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Qwen, rig.Pi, rig.Cline}, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Write("AGENTS.md", sharedRules)
		if agent == rig.Pi { // it has no rules folder
			w.Write("~/.membridge/config.json", `{"inject": "pointer"}`)
		}
		w.Commit()
		w.Ask(agent, "Add search", agent.Create(w.Path("search.js"), "search"), rig.Say(otherDid))
		wantCaptured(t, w, agent)
		w.Membridge("log", "--intent", "Add login", "--summary", codexDid)
		w.Membridge("sync")
		request := w.Ask(agent, "What is left?", followPointer(agent), rig.Say("Nothing.")).Last()
		wantCount(t, "the request", request, codexDid, 1)
		wantCount(t, "the request", request, sharedRules, 1)
	})
}

func TestMoreToolsSaveACheckpoint(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Qwen, rig.Pi}, nil, saveACheckpointAndHearNews)
}

func TestMoreToolsAreHandedWork(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Qwen, rig.Pi, rig.Cline, rig.Kilo}, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		w.Membridge("log", "--intent", "Add login", "--summary", codexDid)
		term := w.HandOver(agent, rig.Say("Taking over."))
		term.WaitFor("Taking over.")
		wantSome(t, "the request", term.Last(), "Continue this work: Add login")
	})
}

func TestQwensSubagentWorksForItsAsk(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Qwen}, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		job := map[string]any{"description": "Search", "prompt": "Write search.js", "run_in_background": false}
		w.Ask(agent, "Add search", rig.Call("agent", job),
			agent.Create(w.Path("search.js"), "search"), rig.Say("Wrote it."), rig.Say(otherDid))
		wantCaptured(t, w, agent)
	})
}
