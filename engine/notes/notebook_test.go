package notes_test

import (
	"os"
	"path/filepath"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/notes"
	. "membridge/engine/store/storetest"
)

func note(text string) memory.NoteInput { return memory.NoteInput{Global: true, Text: text} }

func TestARepeatIsMerged(t *testing.T) {
	t.Parallel()
	book := notes.AsUser(NewWorld(t).Env)
	first := Must(book.Add(t.Context(), note("Totals are kept in cents")))
	repeat := note("Totals are kept in cents")
	repeat.Tags = []string{"#Money Maths"}
	second := Must(book.Add(t.Context(), repeat))
	Equal(t, second.Outcome, "merged")
	Equal(t, Must(book.Get(t.Context(), first.ID)).Tags, []string{"money-maths"})
}

func TestASecretStopsItsWholeBatch(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Set("redactExtra", []string{`ACME-\d+`})
	book := notes.AsUser(w.Env)
	_, err := book.AddAll(t.Context(), []memory.NoteInput{note("Totals are kept in cents"), note("The account is ACME-4417")})
	Fails(t, err, "secret")
	Equal(t, len(Must(book.List(t.Context(), memory.NoteQuery{}))), 0)
}

func TestAnAgentCannotLowerAConfidentialNote(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Set("notes.mode", "auto")
	book := notes.AsUser(w.Env)
	input := note("The payment provider is being replaced")
	input.Visibility = memory.Confidential
	id := Must(book.Add(t.Context(), input)).ID
	shareable := memory.Shareable
	_, err := book.AsAgent("codex", "s1").Update(t.Context(), id, memory.NoteChange{Visibility: &shareable})
	Fails(t, err, "only the user")
	Equal(t, Must(book.Get(t.Context(), id)).Visibility, memory.Confidential)
}

func TestAnAgentCannotOfferARejectedNoteAgain(t *testing.T) {
	t.Parallel()
	book := notes.AsUser(NewWorld(t).Env)
	agent := book.AsAgent("codex", "s1")
	offered := Must(agent.Add(t.Context(), note("Totals are kept in cents")))
	Check(book.Reject(t.Context(), offered.ID))
	Equal(t, Must(agent.Add(t.Context(), note("Totals are kept in cents"))).Outcome, "dropped")
}

func TestAnEditedNoteOfADeletedWorktreeGoesByTheMainCheckout(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	book := notes.AsUser(w.Env)
	worktree := filepath.Join(w.Home, "code", "shop-cart")
	w.Git(w.Shop, "worktree", "add", "-q", worktree)
	added := Must(book.Add(t.Context(), memory.NoteInput{Project: worktree, Text: "Totals are kept in cents"}))
	w.Git(w.Shop, "worktree", "remove", worktree)

	files := []string{filepath.Join(w.Shop, "docs", "money.md")}
	WriteFile(files[0], "Totals are kept in cents.\n")
	edited := Must(book.Update(t.Context(), added.ID, memory.NoteChange{Files: &files}))
	Equal(t, edited.Files, []string{"docs/money.md"})

	Check(os.Remove(files[0]))
	Check(notes.FlagStale(t.Context(), w.Env))
	Equal(t, Must(book.Get(t.Context(), added.ID)).Stale != "", true)
}
