package handoff_test

import (
	"testing"

	"membridge/engine/deliver/handoff"
	"membridge/engine/recall/brief"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestNoHandoffIsSavedWhenEncryptionIsUnknown(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Round the totals"))
	options := handoff.Options{Session: "s1"}
	mend := w.BreakMeta(state.EncryptionKey)
	_, err := handoff.Save(t.Context(), w.Env, options)
	Fails(t, err, "malformed")
	Equal(t, ReadFile(w.Shop, ".membridge", handoff.File), "")
	mend()
	Must(handoff.Save(t.Context(), w.Env, options))
	Equal(t, ReadFile(w.Shop, ".membridge", handoff.File) != "", true)
}

func TestNoHandoffIsSavedInAPausedProject(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Round the totals"))
	Check(projects.Pause(t.Context(), w.Env, w.Shop))
	Equal(t, Must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "s1"})).Path, "")
	Equal(t, ReadFile(w.Shop, ".membridge", handoff.File), "")
}

func TestStripLeavesWhatTheUserWrote(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Round the totals"))
	path := Must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "s1"})).Path
	WriteFile(path, ReadFile(path)+"\nAsk Ana first.\n")
	Check(handoff.Strip(w.Home, w.Env.Store(t.Context()), w.Shop))
	Equal(t, ReadFile(path), brief.WithUsersWords("", "Ask Ana first."))
}
