package publish_test

import (
	"testing"

	"membridge/engine/capture/tasks"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

// withWork returns a world whose shop has something to publish.
func withWork(t *testing.T) *World {
	w := NewWorld(t)
	turn := w.Turn("s1", "Round the cart totals once")
	turn.Files = append(turn.Files, w.Text("cart.go"))
	w.Put(turn)
	return w
}

func written(t *testing.T, w *World) []memory.FileChange {
	Check(tasks.Update(t.Context(), w.Env.Store(t.Context()), ""))
	return Must(publish.Run(t.Context(), w.Env, publish.Request{Rules: w.Rules()})).Files
}

func ignoredFiles(w *World) string { return w.Git(w.Shop, "status", "--porcelain", "--ignored") }

func TestFilesAreWrittenOnceAndOutOfGitsSight(t *testing.T) {
	t.Parallel()
	w := withWork(t)
	Equal(t, len(written(t, w)) > 0, true)
	Equal(t, ignoredFiles(w), "!! .claude/\n")
	Equal(t, w.Git(w.Shop, "status", "--porcelain"), "")
	Equal(t, len(written(t, w)), 0)
}

func TestAPausedProjectIsNotWrittenInto(t *testing.T) {
	t.Parallel()
	w := withWork(t)
	Check(projects.Pause(t.Context(), w.Env, w.Shop))
	written(t, w)
	Equal(t, ignoredFiles(w), "")
}

func TestNoMemoryLogIsWrittenUnlessEncryptionIsKnownToBeOff(t *testing.T) {
	t.Parallel()
	w := withWork(t)
	w.Set("commitMemory", true)
	Check(w.DB.PutMeta(state.EncryptionKey, "on"))
	mend := w.BreakMeta(state.EncryptionKey)
	_, err := publish.Run(t.Context(), w.Env, publish.Request{Rules: w.Rules()})
	Fails(t, err, "malformed")
	Equal(t, ignoredFiles(w), "")
	mend()
	Equal(t, len(written(t, w)) > 0, true)
	Equal(t, ReadFile(w.Shop, ".membridge", "memory.md"), "")
}

func TestScriptsThatChangedNothingGetNoFiles(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	probe := w.Turn("probe", "Reply with one word")
	probe.Scripted = true
	w.Put(probe)
	written(t, w)
	Equal(t, ignoredFiles(w), "")

	edit := w.Turn("edit", "Round the cart totals once")
	edit.Scripted = true
	edit.Files = append(edit.Files, w.Text("cart.go"))
	w.Put(edit)
	written(t, w)
	Holds(t, ReadFile(w.Shop, ".git", "membridge", "brief.md"), "cart.go")
}
