//go:build e2e

package agents

import (
	"testing"

	"membridge/e2e/rig"
)

func TestADeadEndSavedByOneAgentWarnsTheOther(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		const text = "Moving sessions to Redis cluster: failover drops pangolin carts"
		w.Membridge("init")
		w.Membridge("setup-mcp", "--write")
		call := rig.Call("exec", `text(await tools.mcp__membridge__remember({text: "`+text+`", kind: "dead_end"}));`)
		args := []string{"-c", `mcp_servers.membridge.default_tools_approval_mode="approve"`}
		if other == rig.Claude {
			call = rig.Call("mcp__membridge__remember", map[string]string{"text": text, "kind": "dead_end"})
			args = []string{"--allowedTools", "mcp__membridge__remember"}
		}
		wantSome(t, "the tool's answer", w.Try(other, "Note that", []rig.Turn{call, rig.Say("Noted.")}, args...).Last(),
			"added: ")
		wantSome(t, "the note", w.Membridge("note", "list", "--json"), `"tool":"`+string(other), `"confirmed":false`)
		wantCount(t, "a matching prompt's request",
			w.Ask(agent, "Try moving sessions to a Redis cluster", rig.Say("No.")).Last(), "pangolin", 1)
	})
}

func TestAnAgentsShellCannotApproveItsOwnNote(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, _ rig.Agent) {
		w.Membridge("config", "set", "notes.mode", "suggest")
		cli, args := rig.Source("build/bin/membridge"), []string{"--add-dir", w.Path("~/.membridge")}
		if agent == rig.Claude {
			args = []string{"--allowedTools", "Bash"}
		}
		run := w.Try(
			agent,
			"Note that",
			[]rig.Turn{
				agent.Shell(cli + " note add Prices are kept in cents"),
				agent.Shell(cli + " note review --yes"),
				rig.Say("Noted."),
			},
			args...)
		wantSome(t, "the commands' output", run.Last(), "for the user to approve", "only the user can")
	})
}

func TestOpenTodosAreHandedOver(t *testing.T) {
	bothWays(t, func(t *testing.T, w *rig.World, agent, other rig.Agent) {
		plan := rig.Call(
			"exec",
			`await tools.update_plan({plan: [{step: "Read the schema", status: "completed"}, {step: "Backfill the pangolins", status: "pending"}]});`,
		)
		// Neither agent offers its to-do tool in a scripted run unless told to.
		args, accepted := []string{"-c", "tools.update_plan.enabled=true"}, "Script completed"
		if other == rig.Claude {
			plan = rig.Call("TaskCreate",
				map[string]string{"subject": "Backfill the pangolins", "description": "All of them"})
			args, accepted = []string{
				"--settings",
				`{"env":{"CLAUDE_CODE_ENABLE_TODO_TOOLS":"1"}}`,
			}, "created successfully"
		}
		wantSome(t, "the tool's answer",
			w.Try(other, "Migrate the tables", []rig.Turn{plan, {"status": 429, "repeat": true}}, args...).Last(),
			accepted)
		wantSome(t, "the request", w.Ask(agent, "continue", rig.Say("Done.")).Last(),
			`Still to do:\n- Backfill the pangolins`)
	})
}
