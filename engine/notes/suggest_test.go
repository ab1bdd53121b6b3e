package notes_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	. "membridge/engine/store/storetest"
	"membridge/engine/text/redact"
)

func review(t *testing.T, w *World) []memory.ReviewItem {
	return Must(notes.AsUser(w.Env).Review(t.Context(), ""))
}

func steered(w *World, session, words string) string {
	turn := w.Turn(session, "Add gift cards")
	steering := []memory.Steering{{Kind: "refusal", Text: words}}
	turn.Detail = store.NewDetail(w.Rules().Redactor, store.Conversation{Steering: steering})
	return w.Put(turn)
}

func TestSteeringIsSuggestedWithItsQuotationAndSource(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	entry := steered(w, "s1", "Wait. Please never force-push here")
	item := review(t, w)[0]
	Equal(t, []string{item.Reason, item.Note.Text, item.Note.Source.Entry}, []string{"suggested", "Never force-push here", entry})
	Equal(t, *item.Quotation, memory.Quotation{Text: "Wait. Please never force-push here", Sessions: 1})

	book := notes.AsUser(w.Env)
	Check(book.Approve(t.Context(), item.Note.ID))
	Holds(t, fmt.Sprint(Must(book.AsAgent("codex", "s2").InForce(t.Context(), memory.NoteQuery{}, ""))), "Never force-push here")
	Equal(t, Must(book.Get(t.Context(), item.Note.ID)).Visibility, memory.Private)
	Equal(t, len(review(t, w)), 0)
}

func TestAnOrdinaryInstructionCountsOnceRepeatedInAnotherSession(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Use table tests"))
	w.Put(w.Turn("s1", "use table tests!"))
	Equal(t, len(review(t, w)), 0)
	w.Put(w.Turn("s2", "Please use table tests."))
	Equal(t, review(t, w)[0].Quotation.Sessions, 2)
}

func TestARevertThatNamesNothingNeedsItsFiles(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	turn := w.Turn("s1", "Undo that, it breaks the login page")
	w.Put(turn)
	Equal(t, len(review(t, w)), 0)
	turn.Files = []redact.Text{w.Text("README.md")}
	w.Put(turn)
	note := review(t, w)[0].Note
	Equal(t, note.Text, "Reverted a change to README.md: it breaks the login page")
	Equal(t, note.Kind, memory.DeadEnd)
}

func TestASuggestionReachesNoAgentAndNoBundle(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	steered(w, "s1", "never force-push here")
	id := review(t, w)[0].Note.ID
	ctx := t.Context()
	agent := notes.AsUser(w.Env).AsAgent("codex", "s2")
	Equal(t, len(Must(agent.Review(ctx, ""))), 0)
	Equal(t, len(Must(agent.List(ctx, memory.NoteQuery{Status: "all"}))), 0)
	Lacks(t, fmt.Sprint(Must(agent.InForce(ctx, memory.NoteQuery{Status: memory.Pending}, ""))), "force-push")
	Fails(t, agent.Approve(ctx, id), "no note")
	Fails(t, agent.Reject(ctx, id), "no note")
	_, err := agent.Get(ctx, id)
	Fails(t, err, "no note")
	_, err = agent.Update(ctx, id, memory.NoteChange{})
	Fails(t, err, "no note")
	Equal(t, Must(agent.Add(ctx, memory.NoteInput{Project: w.Shop, Text: "never force-push here"})).Outcome, "added")
	_, _, err = notes.AsUser(w.Env).Export(ctx, memory.ExportOptions{IDs: []string{id}})
	Fails(t, err, "approve")
}

func TestTenAreOnOfferAndARejectedOneStaysAway(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for i, tool := range []string{"awk", "bc", "cut", "dig", "env", "find", "grep", "head", "jq", "less", "make"} {
		w.Put(w.Turn(fmt.Sprint("s", i), "never use "+tool))
	}
	items := review(t, w)
	Equal(t, len(items), 10)
	for _, item := range items {
		Check(notes.AsUser(w.Env).Reject(t.Context(), item.Note.ID))
	}
	w.Put(w.Turn("later", "Never use jq"))
	w.Put(w.Turn("later", "Don't use grep in this repo"))
	items = review(t, w)
	Equal(t, len(items), 1)
	Equal(t, items[0].Note.Text, "Never use awk")
}

func TestForgettingAnEntryOrItsSessionTakesItsSuggestion(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	first := w.Entry(steered(w, "s1", "never force-push here"))
	second := w.Entry(w.Put(w.Turn("s1", "always run the linter first")))
	Equal(t, len(review(t, w)), 2)
	Check(w.DB.Write(func(tx *store.Tx) error { return tx.ForgetEntry(first) }))
	Check(notes.AsUser(w.Env).Approve(t.Context(), review(t, w)[0].Note.ID))
	Equal(t, len(Must(w.DB.Notes(store.NoteFilter{}, -1))), 1)

	session := store.Session{PK: second.SessionPK, ID: "s1", Tool: second.Tool, Project: w.ShopID}
	Check(w.DB.Write(func(tx *store.Tx) error { return tx.ForgetSession(session) }))
	Equal(t, len(Must(w.DB.Notes(store.NoteFilter{}, -1))), 0)
}

func TestNothingIsSuggestedFromOthersScriptsOrInManualMode(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	scripted := w.Turn("s1", "never use awk")
	scripted.Scripted = true
	w.Put(scripted)
	teammates := w.Turn("s2", "never use grep")
	teammates.Author = w.Text("Ana")
	w.Put(teammates)
	Equal(t, len(review(t, w)), 0)
	w.Set("notes.mode", "manual")
	steered(w, "s3", "never force-push here")
	Equal(t, len(review(t, w)), 0)
}

func TestAQuietReviewChangesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Must(notes.AsUser(w.Env).Add(t.Context(), note("Never force-push here")))
	steered(w, "s1", "never force-push here")
	Equal(t, len(review(t, w)), 0)
	before := Must(w.DB.Meta("revision"))
	review(t, w)
	Equal(t, Must(w.DB.Meta("revision")), before)
}

func TestARecordedFileIsTheSameFromAnyFolder(t *testing.T) {
	w := NewWorld(t)
	WriteFile(filepath.Join(w.Shop, "src", "cart.ts"), "export {}\n")
	t.Chdir(filepath.Join(w.Shop, "src"))
	turn := w.Turn("s1", "Undo that, it breaks the login page")
	turn.Files = []redact.Text{w.Text("src/cart.ts")}
	w.Put(turn)
	Equal(t, review(t, w)[0].Note.Files, []string{"src/cart.ts"})

	summary := memory.Checkpoint{Gotchas: "Totals are kept in cents", Highlights: []memory.Highlight{{File: "src/cart.ts"}}}
	drafts := notes.AsUser(w.Env).DraftSummary(store.Session{Project: w.ShopID}, w.Shop, summary)
	Equal(t, drafts[len(drafts)-1].Files, []string{"src/cart.ts"})
}
