package engine_test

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
)

func (w *world) roomyBrief() string {
	return must(recall.Brief(w.t.Context(), w.Env, recall.BriefOptions{Project: w.shop, Budget: 8000})).Text
}

func TestWhatIsSavedComesBackInALargerBrief(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	w.sync(w.session(claude, "s1", time.Hour, turn("Add gift cards to the checkout", "Added them.")))
	w.note(memory.DeadEnd, "Caching carts in Redis lost items")
	w.note(memory.Decision, "Stay on Postgres: we rely on JSONB")
	w.write(
		filepath.Join(w.shop, ".membridge", "project-context.md"),
		"\uFEFFThe shop sells tea.\r\n\r\nMost buyers use phones.\r\n",
	)
	handoff := must(handoff.Save(ctx, w.Env, handoff.Options{Project: w.shop}))
	w.write(handoff.Path, handoff.Text+"Ask finance before launch.\n")
	must(
		w.Log(ctx, memory.WorkLog{Project: w.shop, Summary: "Tuned the cart", Actions: []string{"Added an index", "TODO: load test"}}),
	)

	for _, text := range []string{w.roomyBrief(), must(recall.Digest(ctx, w.Env, w.shop)).Text} {
		inOrder(t, text, "Ask finance", "- The shop sells tea.", "use phones", "Stay on Postgres", "Caching carts")
		inOrder(t, text, "Left: load test")
		lacks(t, text, "Also saved")
	}
	small := w.brief()
	inOrder(t, small, "Left: load test", "Also saved:", "handoff.md", "project-context.md", "membridge note recall")
	lacks(t, small, "Ask finance", "Postgres")

	// A handoff that git tracks may be a stranger's.
	w.git(w.shop, "add", "-f", handoff.Path)
	lacks(t, w.roomyBrief(), "Ask finance")
}

func TestADecisionThatAPromptWouldUndoIsToldOnce(t *testing.T) {
	w := newWorld(t)
	w.note(memory.Decision, "Stay on Postgres: we rely on JSONB")
	s := w.session(claude, "s1", 0)
	lacks(t, w.prompt(s, "Add a Postgres index on the orders table"), "decided")
	inOrder(t, w.prompt(s, "Switch our database from Postgres to MySQL"), "decided", "Stay on Postgres")
	equal(t, w.prompt(s, "Switch our database from Postgres to MySQL"), "")
}

func TestTheMemoryLogHasTheNotesThatMayBeThere(t *testing.T) {
	w := newWorld(t)
	w.set("inject", "files")
	w.sync(w.session(claude, "s1", time.Hour, turn("Add gift cards to the checkout", "Added them.")))
	var private string
	for visibility, text := range map[memory.Visibility]string{
		memory.Private: "Staging resets nightly", memory.Shareable: "Prices are kept in cents", memory.Confidential: "Acme may buy us",
	} {
		added := must(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.shop, Text: text, Visibility: visibility}))
		if visibility == memory.Private {
			private = added.ID
		}
	}
	each := func(check func(text string)) {
		check(w.read(w.shop, ".membridge", "memory.md"))
		check(w.read(w.shop, ".membridge", "memory.json"))
	}
	each(func(text string) {
		inOrder(t, text, "Staging resets")
		lacks(t, text, "Acme")
	})
	w.set("commitMemory", true)
	w.sync()
	each(func(text string) {
		inOrder(t, text, "kept in cents")
		lacks(t, text, "Acme", "Staging")
	})
	w.set("commitMemory", false)
	w.sync()
	check(w.Forget(t.Context(), private))
	w.expectNowhere("Staging resets")
}

func TestFinishedWorkIsHandedOverUntilItLands(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("store", "main")
	w.sync(w.giftBranch(dir))
	options := handoff.Options{Project: dir, Unlanded: true}
	inOrder(t, must(handoff.Get(t.Context(), w.Env, options)).Text, giftAsk, "finished work")
	w.squashGift(dir, "main")
	_, err := handoff.Get(t.Context(), w.Env, options)
	notFound(t, err, "has not landed")
}

func TestStatusListsTheSessionsAtWork(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "done", time.Hour, turn("Add gift cards", "Added them.")),
		w.session(codex, "busy", time.Minute, demo.Turn{Ask: "Retry the webhook", State: memory.Working}))
	working := must(daemon.Status(t.Context(), w.Env)).Working
	equal(t, []any{len(working), working[0].Session, working[0].Checkout}, []any{1, "busy", w.shop})
}

func TestAnAgentRetiresANoteUnderTheRulesForSaving(t *testing.T) {
	for mode, want := range map[string]string{"auto": "retire: Never deploy on Fridays", "suggest": "retire: Never deploy on Fridays", "manual": ""} {
		w := newWorld(t)
		id := must(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.shop, Kind: memory.Rule, Text: "Never deploy on Fridays"})).ID
		w.set("notes.mode", mode)
		_, err := w.Notes().AsAgent(claude, "s1").Retire(t.Context(), id)
		equal(t, []any{err != nil, w.review(), strings.Contains(w.brief(), "Fridays")}, []any{mode == "manual", want, true})
		check(w.Notes().Reject(t.Context(), id))
		equal(t, []string{w.review(), w.brief()}, []string{"", ""})
	}
}

func TestAgentsNotesWaitForTheFolderInPlainSight(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	folder := filepath.Join(w.home, "Dropbox")
	must(w.SetFolder(ctx, folder))
	agent := w.Notes().AsAgent(claude, "s1")
	save := func(text string, visibility memory.Visibility) string {
		return must(agent.Add(ctx, memory.NoteInput{Project: w.shop, Text: text, Visibility: visibility})).ID
	}
	standing := func() []int {
		w.sync()
		return []int{
			must(daemon.Status(ctx, w.Env)).Unconfirmed,
			len(must(filepath.Glob(filepath.Join(folder, "*", "*.json")))) + len(must(filepath.Glob(filepath.Join(folder, "*.json")))),
		}
	}
	sent, kept := save("Staging resets nightly", ""), save("The laptop build needs Rosetta", "")
	shared := save("Prices are kept in cents", memory.Shareable)
	equal(t, standing(), []int{3, 0})
	inOrder(t, w.review(), "folder: Staging", "folder: The laptop", "share: Prices")
	inOrder(t, fmt.Sprint(agent.Confirm(ctx, sent)), "only the user")

	check(w.Notes().Reject(ctx, kept))
	check(w.Notes().Confirm(ctx, sent, shared))
	equal(t, standing(), []int{0, 2})
	equal(t, must(w.Notes().Get(ctx, kept)).Status, memory.Active)

	w.set("notes.agentsToFolder", true)
	save("Invoices are numbered by year", "")
	save("Refunds need two approvals", memory.Shareable)
	equal(t, standing(), []int{1, 3})
}

func TestMarkingManyNotesIsAllOrNothing(t *testing.T) {
	w := newWorld(t)
	id := must(w.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: "Staging resets nightly"})).ID
	_, err := w.Notes().Mark(t.Context(), memory.Shareable, id, "0123456789")
	notFound(t, err, "no note")
	equal(t, must(w.Notes().Get(t.Context(), id)).Visibility, memory.Private)
	equal(t, must(w.Notes().Mark(t.Context(), memory.Shareable, id))[0].Visibility, memory.Shareable)
}
