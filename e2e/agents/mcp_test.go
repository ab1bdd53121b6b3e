//go:build e2e

package agents

import (
	"path/filepath"
	"testing"

	"membridge/e2e/rig"
)

func TestMCPAnswersEveryClient(t *testing.T) {
	t.Parallel()
	w := rig.New(t, nil)
	// With no context files, only the server can be the source of what the agents hear.
	w.Write("~/.membridge/config.json", `{"targets": []}`)
	w.Ask(rig.Codex, "Add login", rig.Codex.Create("src/login.js", "login"), rig.Say(codexDid))
	w.Membridge("sync")
	w.Membridge("setup-mcp", "--yes")

	for agent, call := range map[rig.Agent]rig.Turn{
		rig.Claude: rig.Call("mcp__membridge__search_memory", map[string]string{"query": "login"}),
		rig.Codex:  rig.Call("exec", `text(await tools.mcp__membridge__search_memory({query: "login"}));`),
	} {
		var args []string
		if agent == rig.Claude {
			args = []string{"--allowedTools", "mcp__membridge__search_memory"}
		}
		run := w.Try(agent, "Look it up", []rig.Turn{call, rig.Say("Found it.")}, args...)
		if run.Err != nil {
			t.Fatalf("%s: %v\n%s", agent, run.Err, run.Output)
		}
		wantCount(t, string(agent)+"'s first request", run.Requests()[0], "walrus", 0)
		wantSome(t, string(agent)+"'s last request", run.Last(), "walrus")
	}

	client := w.Command("node", rig.Source("e2e/agents/mcp-client.cjs"), rig.Source("build/bin/membridge"), "login")
	client.Env = append(client.Env, "NODE_PATH="+filepath.Join(rig.AgentsDir(), "node_modules"))
	wantSome(t, "the TypeScript client's output", w.Output(client), "walrus",
		`"readOnly":["continue_task","fix","get_project_memory","get_recent_activity","how","list_projects","search_memory"]`)
}

func TestAgentsAreToldWhatToSave(t *testing.T) {
	t.Parallel()
	w := rig.New(t, nil)
	w.Membridge("setup-mcp", "--write", "--yes")
	for _, agent := range []rig.Agent{rig.Claude, rig.Codex} {
		wantSome(t, string(agent)+"'s request", w.Ask(agent, "Hello", rig.Say("Hello.")).Last(), "a decision with its reason", "Noted:")
	}
}
