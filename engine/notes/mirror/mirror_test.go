package mirror_test

import (
	"fmt"
	"os"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/notes/mirror"
	"membridge/engine/store"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

// withNote returns a world that has a note, and a shared folder that has not been synced yet.
func withNote(t *testing.T) (w *World, dir, id string) {
	w = NewWorld(t)
	dir = t.TempDir()
	id = Must(notes.AsUser(w.Env).Add(t.Context(), memory.NoteInput{Global: true, Text: "Totals are kept in cents"})).ID
	Check(mirror.SetFolder(t.Context(), w.Env, dir))
	return w, dir, id
}

func run(t *testing.T, w *World) []memory.Problem {
	return Must(mirror.Run(t.Context(), w.Env, w.Rules(), false))
}

func TestTheFolderIsNotWrittenWhenEncryptionIsUnknown(t *testing.T) {
	t.Parallel()
	w, dir, _ := withNote(t)
	mend := w.BreakMeta(state.EncryptionKey)
	Holds(t, fmt.Sprint(run(t, w)), "malformed")
	Equal(t, len(Must(os.ReadDir(dir))), 0)
	mend()
	Equal(t, len(run(t, w)), 0)
	Equal(t, len(Must(os.ReadDir(dir))) > 0, true)
}

func TestANoteIsNotTakenInWhenItMayHaveBeenForgotten(t *testing.T) {
	t.Parallel()
	first, dir, id := withNote(t)
	run(t, first)
	second := NewWorld(t)
	Check(mirror.SetFolder(t.Context(), second.Env, dir))
	mend := second.BreakTable("tombstones")
	Holds(t, fmt.Sprint(run(t, second)), "tombstones")
	mend()
	Equal(t, len(Must(second.DB.Notes(store.NoteFilter{}, -1))), 0)
	run(t, second)
	Equal(t, Must(notes.Find(second.DB.Queries, id)).Text, "Totals are kept in cents")
}

func TestANoteMadeConfidentialLeavesTheOtherMachine(t *testing.T) {
	t.Parallel()
	first, dir, id := withNote(t)
	run(t, first)
	second := NewWorld(t)
	Check(mirror.SetFolder(t.Context(), second.Env, dir))
	run(t, second)
	Must(notes.Find(second.DB.Queries, id))
	confidential := memory.Confidential
	Must(notes.AsUser(first.Env).Update(t.Context(), id, memory.NoteChange{Visibility: &confidential}))
	run(t, first)
	run(t, second)
	Equal(t, len(Must(second.DB.Notes(store.NoteFilter{}, -1))), 0)
}

func TestAnotherMachinesContradictionWaitsForReview(t *testing.T) {
	t.Parallel()
	first, dir, _ := withNote(t)
	theirs := Must(notes.AsUser(first.Env).Add(t.Context(), memory.NoteInput{Global: true, Text: "Use npm for installs"}))
	run(t, first)
	second := NewWorld(t)
	ours := Must(notes.AsUser(second.Env).Add(t.Context(), memory.NoteInput{Global: true, Text: "Use pnpm for installs"}))
	Check(mirror.SetFolder(t.Context(), second.Env, dir))
	run(t, second)
	run(t, second)
	held := Must(notes.Find(second.DB.Queries, theirs.ID))
	Equal(t, []string{string(held.Status), held.ConflictsWith}, []string{"pending", ours.ID})
}
