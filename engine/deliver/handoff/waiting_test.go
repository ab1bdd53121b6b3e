package handoff_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestContinuePrefersAnUnmergedBranchToAnOldSideQuestion(t *testing.T) {
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	aside := w.Session(Claude, "aside", 60*time.Hour, demo.Turn{Ask: "Which name would suit a mascot?", State: memory.Working})
	aside.Dir = dir
	w.Import(aside)
	options := handoff.Options{Project: dir, Unlanded: true}
	Holds(t, Must(handoff.Get(t.Context(), w.Env, options)).Text, "mascot")

	w.Import(w.GiftBranch(dir))
	gift := w.TaskOf("gift-session").ID
	Same(t, Must(handoff.Get(t.Context(), w.Env, options)).Task, gift)
	said := w.Prompt(demo.Session{Tool: Codex, ID: "next", Dir: dir}, "continue")
	Holds(t, said, "--session "+gift)
	Lacks(t, said, "mascot")

	w.Git(dir, "switch", "-q", "main")
	NotFound(t, Second(handoff.Get(t.Context(), w.Env, options)), "on branch gift-cards")
}

func TestWorkAskedForLastThatNeverBeganIsUnfinished(t *testing.T) {
	for _, state := range []memory.State{memory.Done, memory.Interrupted} {
		t.Run(string(state), func(t *testing.T) {
			w := newWorld(t)
			dir := w.OldRepo("app", "main")
			s := w.GiftBranch(dir)
			s.Turns[0].Answer = "Still to build:\n5. Print the balance on receipts"
			s.Turns = append(s.Turns, demo.Turn{Ask: "merge it, then do number 5", Answer: "Merged.", State: state})
			w.SquashGift(dir, "main")
			w.Import(s)

			options := handoff.Options{Project: dir, Unfinished: true}
			text := Must(handoff.Get(t.Context(), w.Env, options)).Text
			InOrder(t, text, `"do number 5"`, "5. Print the balance on receipts")
			Lacks(t, text, "finished work")
			InOrder(t, w.Prompt(demo.Session{Tool: Codex, ID: "next", Dir: dir}, "continue"), "unfinished work", `"do number 5"`)

			w.Import(w.EditFile(dir, "later", time.Hour, "Print the balance on receipts", "receipt.js"))
			NotFound(t, Second(handoff.Get(t.Context(), w.Env, options)), "no unfinished work")
		})
	}
}

func TestContinueNamesWhatStoppedInAnotherWorktree(t *testing.T) {
	w := newWorld(t)
	s := w.Session(Claude, "elsewhere", 2*time.Hour, StuckTurn())
	s.Dir, s.Branch = filepath.Join(w.Home, "code", "shop-gift"), "gift-cards"
	w.Git(w.Shop, "worktree", "add", "-q", s.Dir, "-b", s.Branch)
	w.Import(s)
	task := w.TaskOf(s.ID)
	named := []string{task.Title, "stopped", s.Dir, "--session " + task.ID}
	options := handoff.Options{Project: w.Shop, Unlanded: true}
	InOrder(t, w.Prompt(w.Session(Codex, "here", 0), "continue"), named...)
	InOrder(t, Second(handoff.Get(t.Context(), w.Env, options)).Error(), named...)

	w.Import(w.Session(Claude, "question", time.Hour, Exchange("Explain how totals are rounded", "Once, in cents.")))
	InOrder(t, Must(handoff.Get(t.Context(), w.Env, options)).Text, named...)
}
