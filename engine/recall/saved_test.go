package recall_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/daemon"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func (w *world) roomyBrief() string {
	return Must(recall.Brief(w.T.Context(), w.Env, recall.BriefOptions{Project: w.Shop, Budget: 8000})).Text
}

func TestWhatIsSavedComesBackInALargerBrief(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ctx := t.Context()
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Add gift cards to the checkout", "Added them.")))
	w.Remember(memory.DeadEnd, "Caching carts in Redis lost items")
	w.Remember(memory.Decision, "Stay on Postgres: we rely on JSONB")
	WriteFile(
		filepath.Join(w.Shop, ".membridge", "project-context.md"),
		"\uFEFFThe shop sells tea.\r\n\r\nMost buyers use phones.\r\n",
	)
	handoff := Must(handoff.Save(ctx, w.Env, handoff.Options{Project: w.Shop}))
	WriteFile(handoff.Path, handoff.Text+"Ask finance before launch.\n")
	Must(
		w.Log(ctx, memory.WorkLog{Project: w.Shop, Summary: "Tuned the cart", Actions: []string{"Added an index", "TODO: load test"}}),
	)

	for _, text := range []string{w.roomyBrief(), Must(recall.Digest(ctx, w.Env, w.Shop)).Text} {
		InOrder(t, text, "Caching carts", "Ask finance", "- The shop sells tea.", "use phones", "Stay on Postgres")
		InOrder(t, text, "Left: load test")
		Lacks(t, text, "Also saved")
	}
	small := w.BriefText()
	InOrder(t, small, "Left: load test", "Also saved:", "handoff.md", "project-context.md", "membridge note recall")
	Lacks(t, small, "Ask finance", "Postgres")

	// A handoff that git tracks may be a stranger's.
	w.Git(w.Shop, "add", "-f", handoff.Path)
	Lacks(t, w.roomyBrief(), "Ask finance")
}

func TestADecisionThatAPromptWouldUndoIsToldOnce(t *testing.T) {
	w := newWorld(t)
	w.Remember(memory.Decision, "Stay on Postgres: we rely on JSONB")
	s := w.Session(Claude, "s1", 0)
	Lacks(t, w.Prompt(s, "Add a Postgres index on the orders table"), "decided")
	InOrder(t, w.Prompt(s, "Switch our database from Postgres to MySQL"), "decided", "Stay on Postgres")
	Same(t, w.Prompt(s, "Switch our database from Postgres to MySQL"), "")
}

func TestTheMemoryLogHasTheNotesThatMayBeThere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("inject", "files")
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Add gift cards to the checkout", "Added them.")))
	var private string
	for visibility, text := range map[memory.Visibility]string{
		memory.Private: "Staging resets nightly", memory.Shareable: "Prices are kept in cents", memory.Confidential: "Acme may buy us",
	} {
		added := Must(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.Shop, Text: text, Visibility: visibility}))
		if visibility == memory.Private {
			private = added.ID
		}
	}
	each := func(expect func(text string)) {
		expect(ReadFile(w.Shop, ".membridge", "memory.md"))
		expect(ReadFile(w.Shop, ".membridge", "memory.json"))
	}
	each(func(text string) {
		InOrder(t, text, "Staging resets")
		Lacks(t, text, "Acme")
	})
	w.Set("commitMemory", true)
	w.Import()
	each(func(text string) {
		InOrder(t, text, "kept in cents")
		Lacks(t, text, "Acme", "Staging")
	})
	w.Set("commitMemory", false)
	w.Import()
	Check(w.Forget(t.Context(), private))
	w.ExpectNowhere("Staging resets")
}

func TestFinishedWorkIsHandedOverUntilItLands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("store", "main")
	w.Import(w.GiftBranch(dir))
	options := handoff.Options{Project: dir, Unlanded: true}
	InOrder(t, Must(handoff.Get(t.Context(), w.Env, options)).Text, GiftAsk, "finished work")
	w.SquashGift(dir, "main")
	_, err := handoff.Get(t.Context(), w.Env, options)
	NotFound(t, err, "has not landed")
}

func TestStatusListsTheSessionsAtWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "done", time.Hour, Exchange("Add gift cards", "Added them.")),
		w.Session(Codex, "busy", time.Minute, demo.Turn{Ask: "Retry the webhook", State: memory.Working}))
	working := Must(daemon.Status(t.Context(), w.Env)).Working
	Same(t, []any{len(working), working[0].Session, working[0].Checkout}, []any{1, "busy", w.Shop})
}

func TestAnAgentRetiresANoteUnderTheRulesForSaving(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]string{"auto": "retire: Never deploy on Fridays", "suggest": "retire: Never deploy on Fridays", "manual": ""} {
		w := newWorld(t)
		id := Must(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.Shop, Kind: memory.Rule, Text: "Never deploy on Fridays"})).ID
		w.Set("notes.mode", mode)
		_, err := w.Notes().AsAgent(Claude, "s1").Retire(t.Context(), id)
		Same(t, []any{err != nil, w.ReviewTexts(), strings.Contains(w.BriefText(), "Fridays")}, []any{mode == "manual", want, true})
		Check(w.Notes().Reject(t.Context(), id))
		Same(t, []string{w.ReviewTexts(), w.BriefText()}, []string{"", ""})
	}
}

func TestAgentsNotesWaitForTheFolderInPlainSight(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ctx := t.Context()
	folder := filepath.Join(w.Home, "Dropbox")
	Must(w.SetFolder(ctx, folder))
	agent := w.Notes().AsAgent(Claude, "s1")
	save := func(text string, visibility memory.Visibility) string {
		return Must(agent.Add(ctx, memory.NoteInput{Project: w.Shop, Text: text, Visibility: visibility})).ID
	}
	standing := func() []int {
		w.Import()
		return []int{
			Must(daemon.Status(ctx, w.Env)).Unconfirmed,
			len(Must(filepath.Glob(filepath.Join(folder, "*", "*.json")))) + len(Must(filepath.Glob(filepath.Join(folder, "*.json")))),
		}
	}
	sent, kept := save("Staging resets nightly", ""), save("The laptop build needs Rosetta", "")
	shared := save("Prices are kept in cents", memory.Shareable)
	Same(t, standing(), []int{3, 0})
	InOrder(t, w.ReviewTexts(), "folder: Staging", "folder: The laptop", "share: Prices")
	InOrder(t, fmt.Sprint(agent.Confirm(ctx, sent)), "only the user")

	Check(w.Notes().Reject(ctx, kept))
	Check(w.Notes().Confirm(ctx, sent, shared))
	Same(t, standing(), []int{0, 2})
	Same(t, Must(w.Notes().Get(ctx, kept)).Status, memory.Active)

	w.Set("notes.agentsToFolder", true)
	save("Invoices are numbered by year", "")
	save("Refunds need two approvals", memory.Shareable)
	Same(t, standing(), []int{1, 3})
}

func TestMarkingManyNotesIsAllOrNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := Must(w.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: "Staging resets nightly"})).ID
	_, err := w.Notes().Mark(t.Context(), memory.Shareable, id, "0123456789")
	NotFound(t, err, "no note")
	Same(t, Must(w.Notes().Get(t.Context(), id)).Visibility, memory.Private)
	Same(t, Must(w.Notes().Mark(t.Context(), memory.Shareable, id))[0].Visibility, memory.Shareable)
}
