package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
)

func (w *world) note(kind memory.NoteKind, text string, files ...string) memory.NoteResult {
	return must(w.Notes().Add(w.t.Context(), memory.NoteInput{Project: w.shop, Kind: kind, Text: text, Files: files}))
}

func (w *world) shareable(kind memory.NoteKind, text string) memory.NoteResult {
	return must(
		w.Notes().Add(w.t.Context(), memory.NoteInput{Project: w.shop, Kind: kind, Text: text, Visibility: memory.Shareable}),
	)
}

// notes lists the active notes' texts, newest first.
func (w *world) notes() string {
	var texts []string
	for _, note := range must(w.Notes().List(w.t.Context(), memory.NoteQuery{})) {
		texts = append(texts, note.Text)
	}
	return strings.Join(texts, " | ")
}

func (w *world) review() string {
	var items []string
	for _, item := range must(w.Notes().Review(w.t.Context(), "")) {
		items = append(items, item.Reason+": "+item.Note.Text)
	}
	return strings.Join(items, " | ")
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("want a refusal that says %q, got %v", want, err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestTheOneWayIn(t *testing.T) {
	w := newWorld(t)
	first := w.note(memory.Rule, "Use npm for all installs")
	equal(t, w.note(memory.Rule, "\uFEFFuse NPM for all installs.\r\n").Outcome, "merged")
	equal(t, w.note(memory.Fact, "tests pass").Outcome, "dropped")
	rival := w.note(memory.Rule, "Use pnpm for all installs")
	equal(t, []string{rival.Outcome, rival.ConflictsWith}, []string{"conflict", first.ID})
	lacks(t, w.brief(), "pnpm")

	check(w.Notes().Approve(t.Context(), rival.ID))
	equal(t, w.notes(), "Use pnpm for all installs")
	equal(t, must(w.Notes().Get(t.Context(), first.ID)).SupersededBy, rival.ID)
	inOrder(t, w.published(w.shop), "Rules:", "Use pnpm")

	secret := "ghp_" + strings.Repeat("a1B2", 9)
	refused(
		t,
		second(
			w.Notes().
				AddAll(t.Context(), []memory.NoteInput{{Project: w.shop, Text: "Carts live in Redis"}, {Project: w.shop, Text: "Deploy with " + secret}}),
		),
		"secret",
	)
	refused(t, second(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.shop, Text: strings.Repeat("long ", 900)})), "4 KB")
	w.expectNowhere(secret)
	w.expectNowhere("Carts live")

	check(w.Forget(t.Context(), rival.ID))
	w.expectNowhere("pnpm")
}

func TestStaleAndExpiredNotesLeaveTheBrief(t *testing.T) {
	w := newWorld(t)
	var code strings.Builder
	for i := range 40 {
		fmt.Fprintf(&code, "const rate%d = %d\n", i, i)
	}
	w.write(filepath.Join(w.shop, "tax.js"), code.String())
	note := w.note(memory.Rule, "Tax rates are listed in cents", "tax.js")
	w.write(filepath.Join(w.shop, "tax.js"), code.String()+"const one = 1\n")
	w.sync()
	inOrder(t, w.brief(), "Tax rates")

	w.write(filepath.Join(w.shop, "tax.js"), "export * from './rates'\n")
	w.sync()
	lacks(t, w.brief(), "Tax rates")
	equal(t, w.review(), "stale: Tax rates are listed in cents")
	check(w.Notes().Approve(t.Context(), note.ID))
	inOrder(t, w.brief(), "Tax rates")
	check(os.Remove(filepath.Join(w.shop, "tax.js")))
	equal(t, must(w.Notes().Review(t.Context(), ""))[0].Note.Stale, "deleted")

	brief := w.note(memory.Rule, "Deploys are frozen for the sale")
	past := time.Now().Add(-time.Minute)
	must(w.Notes().Update(t.Context(), brief.ID, memory.NoteChange{ExpiresAt: &past}))
	lacks(t, w.brief(), "frozen")
	equal(t, must(w.Notes().Prune(t.Context(), false)), []string{brief.ID})
}

func TestNotesReachAgentsWhenTheyMatter(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.shop, "cart.js"), "let cart\n")
	w.note(memory.Gotcha, "The cart total is cached for a minute", "cart.js")
	w.note(memory.DeadEnd, "Moving sessions to Redis cluster: failover drops carts")
	s := w.session(claude, "s1", 0)
	w.fire(s, "SessionStart", nil)
	equal(t, w.prompt(s, "Rename the checkout button"), "")
	inOrder(t, w.prompt(s, "Try moving sessions to a Redis cluster"), "tried here before", "failover")
	inOrder(t, w.open(s, filepath.Join(w.shop, "cart.js")), "gotcha: The cart total")
	equal(t, w.open(s, filepath.Join(w.shop, "cart.js")), "")
}

func TestBundlesAreWholeOrRefused(t *testing.T) {
	sender := newWorld(t)
	sender.shareable(memory.DeadEnd, "Sharding orders by <region> & date made reports slow")
	personal := sender.shareable(memory.Fact, "Refunds go to maria@example.com for sign-off")
	sender.note(memory.Fact, "The staging database is reset nightly")
	options := memory.ExportOptions{Choices: map[string]string{personal.ID: "redact"}}
	data, sent, err := sender.Notes().Export(t.Context(), options)
	check(err)
	equal(t, sent, must(sender.Notes().PreviewExport(t.Context(), options)))
	lacks(t, string(data), "maria", "staging")

	w := newWorld(t)
	into := memory.ImportOptions{Project: w.shop}
	for want, broken := range map[string][]byte{"altered": bytes.Replace(data, []byte("slow"), []byte("fast"), 1), "nothing was imported": data[:len(data)/2]} {
		refused(t, second(w.Notes().Import(t.Context(), bytes.NewReader(broken), into)), want)
	}
	equal(t, len(must(w.Notes().PreviewImport(t.Context(), bytes.NewReader(data), into)).Items), 2)
	equal(t, w.notes(), "")
	for range 2 {
		must(w.Notes().Import(t.Context(), bytes.NewReader(data), into))
	}
	imported := must(w.Notes().List(t.Context(), memory.NoteQuery{Kind: memory.DeadEnd}))
	equal(t, []any{len(imported), imported[0].Visibility, imported[0].From}, []any{1, memory.Private, "Test User"})
}
