package tasks_test

import (
	"testing"
	"time"

	"membridge/engine/memory"
	. "membridge/internal/enginetest"
)

func TestRevertedWorkIsNotLanded(t *testing.T) {
	t.Parallel()
	revert := func(w *world, dir string, args ...string) {
		w.GitAgo(dir, time.Hour, append([]string{"revert", "--no-edit"}, args...)...)
	}
	for name, c := range map[string]struct {
		then func(w *world, dir string)
		want memory.TaskStatus
	}{
		"on its branch": {func(w *world, dir string) { revert(w, dir, "HEAD") }, memory.TaskReverted},
		"a squash": {func(w *world, dir string) {
			w.SquashGift(dir, "main")
			w.Import()
			revert(w, dir, "HEAD")
		}, memory.TaskReverted},
		"a merge": {func(w *world, dir string) {
			w.Git(dir, "switch", "-q", "main")
			w.GitAgo(dir, 2*time.Hour, "merge", "-q", "--no-ff", "--no-edit", "gift-cards")
			revert(w, dir, "-m1", "HEAD")
		}, memory.TaskReverted},
		"by a forge, which names no hash": {func(w *world, dir string) {
			w.SquashGift(dir, "main")
			revert(w, dir, "-n", "HEAD")
			w.GitAgo(dir, time.Hour, "commit", "-qm", `Revert "Add gift cards to checkout" (#413)`)
		}, memory.TaskReverted},
		"the revert has not landed": {func(w *world, dir string) {
			w.SquashGift(dir, "main")
			w.Git(dir, "switch", "-qc", "undo")
			revert(w, dir, "HEAD")
		}, memory.TaskLanded},
		"the revert was reverted": {func(w *world, dir string) {
			w.SquashGift(dir, "main")
			revert(w, dir, "HEAD")
			w.Import()
			revert(w, dir, "HEAD")
		}, memory.TaskLanded},
		"picked again": {func(w *world, dir string) {
			w.SquashGift(dir, "main")
			revert(w, dir, "HEAD")
			w.GitAgo(dir, time.Minute, "cherry-pick", "HEAD^")
		}, memory.TaskLanded},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			dir := w.OldRepo("app", "main")
			w.Import(w.GiftBranch(dir))
			c.then(w, dir)
			w.Import()
			Same(t, w.TaskOf("gift-session").Status, c.want)
		})
	}
}
