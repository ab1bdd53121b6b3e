package handoff_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestAHandoffCarriesTheTaskThroughSeveralHops(t *testing.T) {
	w := newWorld(t)
	opening := StuckTurn()
	opening.Ask += ". " + strings.Repeat("Mind the rounding of each line. ", 40) + "Refunds go back to the card."
	w.Import(w.Session(Claude, "first", 3*time.Hour, opening))
	id := w.TaskOf("first").ID
	carried := []string{opening.Ask, "Never touch the invoices table", "npm test", "expected 1250, got 1249"}
	options := handoff.Options{Project: w.Shop}

	launch := Must(handoff.Launch(t.Context(), w.Env, Codex, options))
	InOrder(t, launch.Argv[1], carried...)
	w.Import(w.Session(Codex, "second", 2*time.Hour,
		Exchange(launch.Argv[1], "Shall I round each line first?"),
		demo.Turn{Ask: "yes", State: memory.RateLimited, Files: []string{"round.js"}}))

	third := w.Session(Claude, "third", time.Hour, demo.Turn{Ask: "continue", State: memory.Working})
	said := w.Prompt(third, "continue")
	InOrder(t, said, carried...)
	InOrder(t, said, `"yes", to "Shall I round each line first?"`)
	third.Turns[0].State = memory.RateLimited
	w.Import(third)

	last := Must(handoff.Get(t.Context(), w.Env, options))
	InOrder(t, last.Text, carried...)
	Same(t, []any{last.Task, len(w.AllTasks()), w.TaskOf(id).Sessions}, []any{id, 1, []string{"first", "second", "third"}})
}

func TestAPastedHandoffContinuesItsTask(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(
		w.Session(Claude, "first", 3*time.Hour, StuckTurn()),
		w.Session(Claude, "other", 2*time.Hour, demo.Turn{Ask: "Fix the footer links", State: memory.RateLimited}),
	)
	pasted := Must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "first"}))
	w.Import(w.Session(Codex, "second", time.Hour, Exchange(pasted.Text, "Gift cards work now.", "gift.js")))
	task := w.TaskOf("second")
	Same(t, []any{task.ID, task.Goal, task.Status == memory.TaskStopped}, []any{pasted.Task, GiftAsk, false})
	Same(t, w.TaskOf("other").Status, memory.TaskStopped)
	Lacks(t, w.Asks()+w.BriefText(), "Handoff", "Built by")
}

func TestAHandoffIsUsedUpByWorkNotByDelivery(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Claude, "first", 3*time.Hour, StuckTurn()))
	Must(handoff.Launch(t.Context(), w.Env, Codex, handoff.Options{Project: w.Shop}))
	InOrder(t, w.Prompt(w.Session(Codex, "never-wrote", 0), "continue"), GiftAsk)

	died := w.Session(Codex, "died", 2*time.Hour, demo.Turn{Ask: "continue", State: memory.Working})
	InOrder(t, w.Prompt(died, "continue"), GiftAsk)
	w.Import(died)
	Same(t, w.TaskOf("first").Status, memory.TaskStopped)

	worker := w.Session(Codex, "worker", time.Hour)
	InOrder(t, w.Prompt(worker, "continue"), GiftAsk, "expected 1250")
	worker.Turns = []demo.Turn{Exchange("continue", "Gift cards work now.", "gift.js")}
	w.Import(worker)
	Lacks(t, w.Prompt(w.Session(Codex, "late", 0), "continue"), "unfinished work")
	NotFound(
		t,
		Second(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.Shop, Unfinished: true})),
		"no unfinished work",
	)
}

func TestContinueLeavesAnotherWorktreesTask(t *testing.T) {
	for name, flags := range map[string][]string{"gift-cards": {"-b", "gift-cards"}, "HEAD": {"--detach"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			s := w.Session(Claude, "elsewhere", time.Hour, StuckTurn())
			s.Dir, s.Branch = filepath.Join(w.Home, "code", "shop-gift"), name
			w.Git(w.Shop, append([]string{"worktree", "add", "-q", s.Dir}, flags...)...)
			w.Import(s)

			Lacks(t, w.Prompt(w.Session(Codex, "here", 0), "continue"), "unfinished work")
			id := w.TaskOf(s.ID).ID
			NotFound(t, Second(handoff.Launch(t.Context(), w.Env, Codex, handoff.Options{Project: w.Shop})), "--session "+id)
			for _, options := range []handoff.Options{{Project: s.Dir}, {Project: w.Shop, Session: id}} {
				Same(t, Must(handoff.Launch(t.Context(), w.Env, Codex, options)).Dir, s.Dir)
			}
		})
	}
}

func TestContinueLeavesALandedTask(t *testing.T) {
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	s := w.GiftBranch(dir)
	s.Turns[0].State = memory.RateLimited
	w.Import(s)
	options := handoff.Options{Project: dir}
	Same(t, Must(handoff.Launch(t.Context(), w.Env, Codex, options)).From, s.ID)

	w.SquashGift(dir, "main")
	w.Git(dir, "switch", "-qc", "gift-cards")
	NotFound(t, Second(handoff.Launch(t.Context(), w.Env, Codex, options)), "no unfinished work")
	Lacks(t, w.Prompt(demo.Session{Tool: Codex, ID: "next", Dir: dir}, "continue"), "unfinished work")
	InOrder(t, Must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: s.ID})).Text, "This work has landed.")
}

func TestContinueInSaysWhenTheToolIsNotInstalled(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Claude, "first", time.Hour, StuckTurn()))
	t.Setenv("PATH", t.TempDir())
	Refused(t, handoff.OpenTerminal(t.Context(), w.Env, Codex, "first"), "Codex is not installed")
}
