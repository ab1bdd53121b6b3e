package engine_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
)

func TestAHandoffCarriesTheTaskThroughSeveralHops(t *testing.T) {
	w := newWorld(t)
	opening := stuckTurn()
	opening.Ask += ". " + strings.Repeat("Mind the rounding of each line. ", 40) + "Refunds go back to the card."
	w.sync(w.session(claude, "first", 3*time.Hour, opening))
	id := w.taskOf("first").ID
	carried := []string{opening.Ask, "Never touch the invoices table", "npm test", "expected 1250, got 1249"}
	options := handoff.Options{Project: w.shop}

	launch := must(handoff.Launch(t.Context(), w.Env, codex, options))
	inOrder(t, launch.Argv[1], carried...)
	w.sync(w.session(codex, "second", 2*time.Hour,
		turn(launch.Argv[1], "Shall I round each line first?"),
		demo.Turn{Ask: "yes", State: memory.RateLimited, Files: []string{"round.js"}}))

	third := w.session(claude, "third", time.Hour, demo.Turn{Ask: "continue", State: memory.Working})
	said := w.prompt(third, "continue")
	inOrder(t, said, carried...)
	inOrder(t, said, `"yes", to "Shall I round each line first?"`)
	third.Turns[0].State = memory.RateLimited
	w.sync(third)

	last := must(handoff.Get(t.Context(), w.Env, options))
	inOrder(t, last.Text, carried...)
	equal(t, []any{last.Task, len(w.allTasks()), w.taskOf(id).Sessions}, []any{id, 1, []string{"first", "second", "third"}})
}

func TestAPastedHandoffContinuesItsTask(t *testing.T) {
	w := newWorld(t)
	w.sync(
		w.session(claude, "first", 3*time.Hour, stuckTurn()),
		w.session(claude, "other", 2*time.Hour, demo.Turn{Ask: "Fix the footer links", State: memory.RateLimited}),
	)
	pasted := must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "first"}))
	w.sync(w.session(codex, "second", time.Hour, turn(pasted.Text, "Gift cards work now.", "gift.js")))
	task := w.taskOf("second")
	equal(t, []any{task.ID, task.Goal, task.Status == memory.TaskStopped}, []any{pasted.Task, giftAsk, false})
	equal(t, w.taskOf("other").Status, memory.TaskStopped)
	lacks(t, w.asks()+w.brief(), "Handoff", "Built by")
}

func TestAHandoffIsUsedUpByWorkNotByDelivery(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "first", 3*time.Hour, stuckTurn()))
	must(handoff.Launch(t.Context(), w.Env, codex, handoff.Options{Project: w.shop}))
	inOrder(t, w.prompt(w.session(codex, "never-wrote", 0), "continue"), giftAsk)

	died := w.session(codex, "died", 2*time.Hour, demo.Turn{Ask: "continue", State: memory.Working})
	inOrder(t, w.prompt(died, "continue"), giftAsk)
	w.sync(died)
	equal(t, w.taskOf("first").Status, memory.TaskStopped)

	worker := w.session(codex, "worker", time.Hour)
	inOrder(t, w.prompt(worker, "continue"), giftAsk, "expected 1250")
	worker.Turns = []demo.Turn{turn("continue", "Gift cards work now.", "gift.js")}
	w.sync(worker)
	lacks(t, w.prompt(w.session(codex, "late", 0), "continue"), "unfinished work")
	notFound(
		t,
		second(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.shop, Unfinished: true})),
		"no unfinished work",
	)
}

func TestContinueLeavesAnotherWorktreesTask(t *testing.T) {
	for name, flags := range map[string][]string{"gift-cards": {"-b", "gift-cards"}, "HEAD": {"--detach"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			s := w.session(claude, "elsewhere", time.Hour, stuckTurn())
			s.Dir, s.Branch = filepath.Join(w.home, "code", "shop-gift"), name
			w.git(w.shop, append([]string{"worktree", "add", "-q", s.Dir}, flags...)...)
			w.sync(s)

			lacks(t, w.prompt(w.session(codex, "here", 0), "continue"), "unfinished work")
			id := w.taskOf(s.ID).ID
			notFound(t, second(handoff.Launch(t.Context(), w.Env, codex, handoff.Options{Project: w.shop})), "--session "+id)
			for _, options := range []handoff.Options{{Project: s.Dir}, {Project: w.shop, Session: id}} {
				equal(t, must(handoff.Launch(t.Context(), w.Env, codex, options)).Dir, s.Dir)
			}
		})
	}
}

func TestContinueLeavesALandedTask(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	s := w.giftBranch(dir)
	s.Turns[0].State = memory.RateLimited
	w.sync(s)
	options := handoff.Options{Project: dir}
	equal(t, must(handoff.Launch(t.Context(), w.Env, codex, options)).From, s.ID)

	w.squashGift(dir, "main")
	w.git(dir, "switch", "-qc", "gift-cards")
	notFound(t, second(handoff.Launch(t.Context(), w.Env, codex, options)), "no unfinished work")
	lacks(t, w.prompt(demo.Session{Tool: codex, ID: "next", Dir: dir}, "continue"), "unfinished work")
	inOrder(t, must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: s.ID})).Text, "This work has landed.")
}

func TestContinueInSaysWhenTheToolIsNotInstalled(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "first", time.Hour, stuckTurn()))
	t.Setenv("PATH", t.TempDir())
	refused(t, handoff.OpenTerminal(t.Context(), w.Env, codex, "first"), "Codex is not installed")
}
