//go:build e2e

package agents

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"membridge/e2e/rig"
)

func wantSome(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q; it ends:\n%s", what, phrase, text[max(0, len(text)-1500):])
		}
	}
}

// bothWays runs a test for each agent, in a world with our hooks and no context files, so
// that whatever an agent hears came from a hook.
func bothWays(t *testing.T, test func(t *testing.T, w *rig.World, agent, other rig.Agent)) {
	t.Parallel()
	for agent, other := range map[rig.Agent]rig.Agent{rig.Claude: rig.Codex, rig.Codex: rig.Claude} {
		t.Run(string(agent), func(t *testing.T) {
			t.Parallel()
			w := rig.New(t, nil)
			w.Write("~/.membridge/config.json", `{"targets": []}`)
			w.Membridge("setup-hooks", "--yes")
			test(t, w, agent, other)
		})
	}
}

func TestRateLimitedWorkIsContinuedByTheOther(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		limited := w.Try(other, "Migrate the pangolin tables",
			[]rig.Turn{other.Create("db/step1.sql", "one"), {"status": 429, "repeat": true}})
		if limited.Err == nil {
			t.Fatal("the run was not rate limited")
		}
		w.Commit()
		heard := w.Ask(agent, "continue", rig.Say("Migrated the rest.")).Last()
		wantSome(t, "the request", heard, "Migrate the pangolin tables", "db/step1.sql")
		if !slices.ContainsFunc(w.Feed(), func(e rig.Entry) bool { return e.State == "rate_limited" }) {
			t.Errorf("the feed shows no rate limit: %v", w.Feed())
		}
	})
}

func TestACheckpointIsSavedWithNoPrompt(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, _ rig.Agent) {
		command := "'" + w.Path("~/.membridge/bin/membridge") + "' summary add"
		save := agent.Shell(
			command + " <<'EOF'\ngoal: Let people sign out\ndid: Users can't stay signed in by accident.\nEOF",
		)
		save["if"] = command
		term := w.Open(agent, "Add logout", agent.Create("src/logout.js", "logout"), rig.Say(claudeDid), save,
			rig.Say("Checkpoint done."))
		term.WaitFor("Checkpoint done.")
		wantCount(t, "the screen", term.Screen(), "reported a problem", 0)
		w.Membridge("sync")
		if feed := w.Feed(); len(feed) != 1 || feed[0].DidSource != "distilled" ||
			feed[0].Did != "Users can't stay signed in by accident." {
			t.Errorf("the feed is %+v", feed)
		}
	})
}

func TestAScriptKeepsItsAnswer(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, _ rig.Agent) {
		run := w.Ask(agent, "Add logout", agent.Create("src/logout.js", "logout"), rig.Say(claudeDid))
		if len(run.Requests()) != 2 {
			t.Errorf("the turn was continued:\n%s", run.Output)
		}
	})
}

func TestAnUpdateArrivesOnceAndAQuietTurnAddsNothing(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		term := w.Open(agent, "Explain the cart", rig.Say("First answer."), rig.Say("Second answer."),
			rig.Say("Third answer."))
		term.WaitFor("First answer.")
		w.Ask(other, "Add login", other.Create("src/login.js", "login"), rig.Say(codexDid))
		term.Type("Explain the taxes")
		term.WaitFor("Second answer.")
		informed := term.Last()
		wantCount(t, "the second request", informed, codexDid, 1)
		term.Type("Explain the shipping")
		term.WaitFor("Third answer.")
		wantCount(t, "the third request", term.Last(), codexDid, 1)
		wantCount(t, "the third request", term.Last(), "MemBridge", strings.Count(informed, "MemBridge"))
	})
}

func TestTouchingAFileThatAnotherSessionChangedWarnsOnce(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		w.Ask(other, "Add the ocelot discount", other.Create("src/cart.js", "cart"), rig.Say("Done."))
		touch := rig.Call("Read", map[string]string{"file_path": w.Path("src/cart.js")})
		if agent == rig.Codex {
			touch = agent.Create("src/cart.js", "rewritten")
		}
		requests := w.Ask(agent, "Tidy up", touch, touch, rig.Say("Tidied.")).Requests()
		before := strings.Count(requests[0], "ocelot")
		wantCount(t, "the request after one touch", requests[1], "ocelot", before+1)
		wantCount(t, "the request after two", requests[2], "ocelot", before+1)
	})
}

const generatedRule = "Never edit the generated tapir client"

func TestACompactedSessionGetsItsRulesAndWordsBack(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		const (
			first   = "Add gift cards. Leave the invoices table alone."
			midTurn = "Amounts are integers, in cents"
			later   = "Show the balance, and add no dependency"
		)
		w.Membridge("note", "add", "--kind", "rule", generatedRule)
		// The first turn lasts for as long as this pipe is held open.
		w.Output(w.Command("mkfifo", w.Path("gate")))
		term := w.Open(agent, first, agent.Shell("cat gate"), rig.Turn{"say": "First answer.", "if": midTurn},
			rig.Turn{"say": "Second answer.", "if": later}, rig.Turn{"say": "Third answer.", "if": "What next"},
			rig.Turn{"say": "<summary>Work went on.</summary>", "repeat": true})
		gate, err := os.OpenFile(w.Path("gate"), os.O_WRONLY, 0)
		if err != nil {
			t.Fatal(err)
		}
		term.Type(midTurn)
		if err := errors.Join(os.Remove(w.Path("gate")), gate.Close()); err != nil {
			t.Fatal(err)
		}
		term.WaitFor("First answer.")
		term.Type(later)
		term.WaitFor("Second answer.")
		w.Ask(other, "Add login", other.Create("src/login.js", "login"), rig.Say(codexDid))
		term.Type("/compact")
		term.WaitFor("ompacted")
		term.Type("What next")
		term.WaitFor("Third answer.")
		wantCount(t, "the request", term.Last(), generatedRule, 1)
		_, restored, _ := strings.Cut(term.Last(), generatedRule)
		own, brief, _ := strings.Cut(restored, "## MemBridge")
		wantSome(t, "what follows the rules", own, first+`\n- `+midTurn+`\n- `+later)
		wantSome(t, "the brief", brief, codexDid)
	})
}

func TestCodexGetsItsAskBackInMidTurn(t *testing.T) {
	t.Parallel()
	w := rig.New(t, nil)
	w.Membridge("setup-hooks", "--yes")
	full := rig.Codex.Shell("true")
	full["tokens"] = 270_000
	run := w.Ask(rig.Codex, "Add gift cards. Never store the PIN.", full, rig.Turn{"say": "Done.", "repeat": true})
	_, restored, _ := strings.Cut(run.Last(), "before your context was compacted")
	wantSome(t, "what was restored", restored, "- Add gift cards. Never store the PIN.")
}

func TestPluginsRestoreACompactedSession(t *testing.T) {
	eachOf(t, []rig.Agent{rig.Opencode, rig.Pi}, nil, func(t *testing.T, w *rig.World, agent rig.Agent) {
		// pi leaves its latest 20,000 tokens alone, unless told otherwise.
		w.Write("~/.pi/agent/settings.json", `{"compaction": {"keepRecentTokens": 1}}`)
		w.Membridge("setup-hooks", "--yes")
		summary := rig.Turn{"say": "Work went on.", "side": true, "if": "First answer."}
		term := w.Open(agent, "Add gift cards. Never store the PIN.", rig.Say("First answer."),
			rig.Turn{"say": "Second answer.", "if": "What next"}, summary)
		term.WaitFor("First answer.")
		term.Type("/compact")
		term.WaitFor(map[rig.Agent]string{rig.Opencode: "Work went on.", rig.Pi: "Compacted from"}[agent])
		term.Type("What next")
		term.WaitFor("Second answer.")
		_, restored, _ := strings.Cut(term.Last(), "before your context was compacted")
		wantSome(t, "what was restored", restored, "- Add gift cards. Never store the PIN.")
	})
}

func TestASubagentGetsTheRules(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, _ rig.Agent) {
		const ask, job = "Tidy the ibis module", "List the heron files"
		w.Membridge("note", "add", "--kind", "rule", generatedRule)
		w.Membridge("note", "add", "--kind", "dead_end", "Caching totals in Redis loses carts")
		turns := []rig.Turn{rig.Call("Agent", map[string]string{"description": "Look", "prompt": job, "subagent_type": "Explore"})}
		if agent == rig.Codex {
			spawn := map[string]string{"task_name": "look", "message": job, "fork_turns": "none"}
			turns = []rig.Turn{
				{"call": map[string]any{"namespace": "collaboration", "name": "spawn_agent", "input": spawn}},
				{"call": map[string]any{"namespace": "collaboration", "name": "wait_agent", "input": struct{}{}}, "if": ask},
			}
		}
		requests := w.Ask(agent, ask, append(turns, rig.Turn{"say": "Done.", "repeat": true})...).Requests()
		var subagents string
		for _, request := range requests {
			wantCount(t, "a request", request, generatedRule, 1)
			if !strings.Contains(request, ask) {
				subagents += request
			}
		}
		wantSome(t, "the subagent's request", subagents, job, generatedRule, "Caching totals in Redis")
	})
}

func TestAForkIsNotBriefedTwice(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		w.Ask(other, "Add the ocelot discount", other.Create("src/cart.js", "cart"), rig.Say("Done."))
		touch := rig.Call("Read", map[string]string{"file_path": w.Path("src/cart.js")})
		if agent == rig.Codex {
			touch = agent.Shell("cat src/cart.js")
		}
		w.Ask(agent, "Explain the cart", touch, rig.Say("Explained."))
		parent := w.Feed()[0].Session
		args := map[rig.Agent][]string{rig.Claude: {"--resume", parent, "--fork-session"}, rig.Codex: {"fork", parent}}[agent]
		w.Try(agent, "Explain it again", []rig.Turn{rig.Say("Again.")}, args...)
		args = map[rig.Agent][]string{rig.Claude: {"-c"}, rig.Codex: {"resume", "--last"}}[agent]
		fork := w.Try(agent, "Look once more", []rig.Turn{touch, rig.Say("Looked.")}, args...)
		wantSome(t, "the fork's request", fork.Last(), "Explained.", "Again.", "Look once more")
		wantCount(t, "the fork's request", fork.Last(), "## MemBridge", 1)
		wantCount(t, "the fork's request", fork.Last(), "changed by another session", 1)
		wantCount(t, "the fork's request", fork.Last(), "what other agents did", 0)
	})
}

func TestSettingsAreRestoredAfterRemoval(t *testing.T) {
	t.Parallel()
	w := rig.New(t, nil)
	hook := `"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo my own ibex hook"}]}]}`
	settings := map[string]string{
		"~/.claude/settings.json": "{\r\n\t" + hook + "\r\n}",
		"~/.codex/hooks.json":     "{" + hook + "}\n",
		"~/.claude.json":          "{\n  \"theme\": \"dark\"\n}",
		"~/.codex/config.toml":    "# mine\nhide_agent_reasoning = true\n",
	}
	for name, text := range settings {
		w.Write(name, text)
	}
	for _, command := range []string{"setup-hooks", "setup-mcp", "setup-hooks", "setup-mcp"} {
		w.Membridge(command, "--yes")
	}
	for name := range settings {
		wantSome(t, name, w.Read(name), "membridge")
	}
	w.Membridge("remove-hooks", "--yes")
	w.Membridge("remove-mcp", "--yes")
	for name, text := range settings {
		if got := w.Read(name); got != text {
			t.Errorf("%s came back as %q", name, got)
		}
	}
	w.Membridge("setup-hooks", "--yes")
	for _, agent := range []rig.Agent{rig.Claude, rig.Codex} {
		wantSome(t, string(agent)+"'s request", w.Ask(agent, "Hello", rig.Say("Hi.")).Last(), "my own ibex hook")
	}
}
