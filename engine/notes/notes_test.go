package notes_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestTheOneWayIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.Remember(memory.Rule, "Use npm for all installs")
	Same(t, w.Remember(memory.Rule, "\uFEFFuse NPM for all installs.\r\n").Outcome, "merged")
	Same(t, w.Remember(memory.Fact, "tests pass").Outcome, "dropped")
	rival := w.Remember(memory.Rule, "Use pnpm for all installs")
	Same(t, []string{rival.Outcome, rival.ConflictsWith}, []string{"conflict", first.ID})
	Lacks(t, w.BriefText(), "pnpm")

	Check(w.Notes().Approve(t.Context(), rival.ID))
	Same(t, w.NoteTexts(), "Use pnpm for all installs")
	Same(t, Must(w.Notes().Get(t.Context(), first.ID)).SupersededBy, rival.ID)
	InOrder(t, w.Published(w.Shop), "How the user works:", "Use pnpm")

	secret := "ghp_" + strings.Repeat("a1B2", 9)
	Refused(
		t,
		Second(
			w.Notes().
				AddAll(t.Context(), []memory.NoteInput{{Project: w.Shop, Text: "Carts live in Redis"}, {Project: w.Shop, Text: "Deploy with " + secret}}),
		),
		"secret",
	)
	Refused(t, Second(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.Shop, Text: strings.Repeat("long ", 900)})), "4 KB")
	w.ExpectNowhere(secret)
	w.ExpectNowhere("Carts live")

	Check(w.Forget(t.Context(), rival.ID))
	w.ExpectNowhere("pnpm")
}

func TestStaleAndExpiredNotesLeaveTheBrief(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var code strings.Builder
	for i := range 40 {
		fmt.Fprintf(&code, "const rate%d = %d\n", i, i)
	}
	WriteFile(filepath.Join(w.Shop, "tax.js"), code.String())
	note := w.Remember(memory.Rule, "Tax rates are listed in cents", "tax.js")
	WriteFile(filepath.Join(w.Shop, "tax.js"), code.String()+"const one = 1\n")
	w.Import()
	InOrder(t, w.BriefText(), "Tax rates")

	WriteFile(filepath.Join(w.Shop, "tax.js"), "export * from './rates'\n")
	w.Import()
	Lacks(t, w.BriefText(), "Tax rates")
	Same(t, w.ReviewTexts(), "stale: Tax rates are listed in cents")
	Check(w.Notes().Approve(t.Context(), note.ID))
	InOrder(t, w.BriefText(), "Tax rates")
	Check(os.Remove(filepath.Join(w.Shop, "tax.js")))
	Same(t, Must(w.Notes().Review(t.Context(), ""))[0].Note.Stale, "deleted")

	brief := w.Remember(memory.Rule, "Deploys are frozen for the sale")
	past := time.Now().Add(-time.Minute)
	Must(w.Notes().Update(t.Context(), brief.ID, memory.NoteChange{ExpiresAt: &past}))
	Lacks(t, w.BriefText(), "frozen")
	Same(t, Must(w.Notes().Prune(t.Context(), false)), []string{brief.ID})
}

func TestNotesReachAgentsWhenTheyMatter(t *testing.T) {
	w := newWorld(t)
	WriteFile(filepath.Join(w.Shop, "cart.js"), "let cart\n")
	w.Remember(memory.Gotcha, "The cart total is cached for a minute", "cart.js")
	s := w.Session(Claude, "s1", 0)
	w.Fire(s, "SessionStart", nil)
	w.Remember(memory.DeadEnd, "Moving sessions to Redis cluster: failover drops carts")
	Same(t, w.Prompt(s, "Rename the checkout button"), "")
	InOrder(t, w.Prompt(s, "Try moving sessions to a Redis cluster"), "tried here before", "failover")
	InOrder(t, w.OpenFile(s, filepath.Join(w.Shop, "cart.js")), "gotcha: The cart total")
	Same(t, w.OpenFile(s, filepath.Join(w.Shop, "cart.js")), "")
}

func TestBundlesAreWholeOrRefused(t *testing.T) {
	t.Parallel()
	sender := newWorld(t)
	sender.Shareable(memory.DeadEnd, "Sharding orders by <region> & date made reports slow")
	personal := sender.Shareable(memory.Fact, "Refunds go to maria@example.com for sign-off")
	sender.Remember(memory.Fact, "The staging database is reset nightly")
	options := memory.ExportOptions{Choices: map[string]string{personal.ID: "redact"}}
	data, sent, err := sender.Notes().Export(t.Context(), options)
	Check(err)
	Same(t, sent, Must(sender.Notes().PreviewExport(t.Context(), options)))
	Lacks(t, string(data), "maria", "staging")

	w := newWorld(t)
	into := memory.ImportOptions{Project: w.Shop}
	for want, broken := range map[string][]byte{"altered": bytes.Replace(data, []byte("slow"), []byte("fast"), 1), "nothing was imported": data[:len(data)/2]} {
		Refused(t, Second(w.Notes().Import(t.Context(), bytes.NewReader(broken), into)), want)
	}
	Same(t, len(Must(w.Notes().PreviewImport(t.Context(), bytes.NewReader(data), into)).Items), 2)
	Same(t, w.NoteTexts(), "")
	for range 2 {
		Must(w.Notes().Import(t.Context(), bytes.NewReader(data), into))
	}
	imported := Must(w.Notes().List(t.Context(), memory.NoteQuery{Kind: memory.DeadEnd}))
	Same(t, []any{len(imported), imported[0].Visibility, imported[0].From}, []any{1, memory.Private, "Test User"})
}
