//go:build e2e

package agents

import (
	"encoding/json"
	"strings"
	"testing"

	"membridge/e2e/rig"
	"membridge/engine/memory"
)

const (
	openingAsk = "Let customers pay with gift cards, and charge whatever is left over to their usual payment method"
	correction = "No, keep the balances in whole cents and leave the invoices table alone"
	// The test's name and its message are in no ask, command or edit, so only its output can have told of them.
	failingTest = "splits the narwhal remainder"
	assertion   = "expected 1250, got 1249"
	shopTests   = `require("node:test")("` + failingTest + `", () => {
  const left = require("./src/cards.js").remainder(2000, 750);
  require("node:assert").ok(left === 1250, "expected 1250, got " + left);
});
`
)

func onlyTask(t *testing.T, w *rig.World) memory.Task {
	t.Helper()
	w.Membridge("sync")
	var list memory.Tasks
	printed := w.Membridge("tasks", "--all", "--json")
	if err := json.Unmarshal([]byte(printed), &list); err != nil || len(list.Tasks) != 1 {
		t.Fatalf("want one task (%v):\n%s", err, printed)
	}
	return list.Tasks[0]
}

// runIntoALimit plays some turns, after which the model refuses every request.
func runIntoALimit(t *testing.T, w *rig.World, agent rig.Agent, ask string, turns []rig.Turn, args ...string) rig.Run {
	t.Helper()
	run := w.Try(agent, ask, append(turns, rig.Turn{"status": 429, "repeat": true}), args...)
	if run.Err == nil {
		t.Fatalf("%s was not rate limited:\n%s", agent, run.Output)
	}
	return run
}

func TestATaskPassesThroughThreeToolsAndLands(t *testing.T) {
	t.Parallel()
	w := rig.New(t, map[string]string{"cards.test.js": shopTests})
	w.Install(rig.Opencode)
	// With no context files, whatever an agent hears came from a hook.
	w.Write("~/.membridge/config.json", `{"targets": []}`)
	w.Membridge("setup-hooks", "--yes")
	w.Git("switch", "-q", "-c", "gift-cards")

	w.Ask(rig.Claude, openingAsk, rig.Say("I would keep each balance as a decimal on its invoice."))
	corrected := w.Try(rig.Claude, correction, []rig.Turn{rig.Say("Understood. Shall I start?")}, "-c")
	if corrected.Err != nil {
		t.Fatalf("%v\n%s", corrected.Err, corrected.Output)
	}
	tested := runIntoALimit(t, w, rig.Claude, "yes", []rig.Turn{
		rig.Claude.Create("src/cards.js", "exports.remainder = (total, balance) => total - balance - 1;"),
		rig.Claude.Shell("node --test 2>&1 | tail -60"),
	}, "-c", "--allowedTools=Bash")
	wantSome(t, "Claude Code's last request", tested.Last(), failingTest, assertion)

	second := runIntoALimit(t, w, rig.Codex, "continue", []rig.Turn{
		rig.Codex.Create("src/balance.js", "exports.balanceOf = (card) => card.centsLoaded - card.centsSpent;"),
	})
	wantSome(t, "Codex's first request", second.Requests()[0], openingAsk, correction, failingTest)
	if task := onlyTask(t, w); task.Status != memory.TaskStopped {
		t.Errorf("after two limits the task is %s", task.Status)
	}

	third := w.Ask(rig.Opencode, "continue",
		rig.Opencode.Create(w.Path("src/cards.js"),
			"exports.remainder = (total, balance) => Math.max(0, total - balance);"),
		rig.Opencode.Shell("node --test"),
		rig.Say("The remainder is now exact."))
	wantSome(t, "opencode's first request", third.Requests()[0], failingTest, assertion, "src/balance.js")
	wantSome(t, "opencode's last request", third.Last(), openingAsk, correction, failingTest)

	w.Commit()
	w.Git("switch", "-q", "main")
	w.Git("merge", "-q", "--squash", "gift-cards")
	w.Git("commit", "-q", "-m", "Pay with gift cards (#12)")
	w.Git("branch", "-q", "-D", "gift-cards")
	task := onlyTask(t, w)
	if task.Status != memory.TaskLanded || task.Goal != openingAsk || len(task.Sessions) != 3 || len(task.Left) != 0 {
		t.Errorf("after the merge the task is %+v", task)
	}
	if len(task.Commits) != 1 || task.Commits[0].Hash != w.Git("rev-parse", "HEAD") {
		t.Errorf("its commits are %+v", task.Commits)
	}
	offered := w.Ask(rig.Claude, "continue", rig.Say("There is nothing to continue.")).Last()
	if strings.Contains(offered, correction) || strings.Contains(offered, failingTest) {
		t.Errorf("the landed task was offered:\n%.1500s", offered[max(0, strings.Index(offered, "MemBridge")):])
	}
}
