package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestASweepingPatternRewritesTheStoreOnlyOnConfirmation(t *testing.T) {
	t.Parallel()
	const broad = "[A-Z0-9]{8}"
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Refactor the checkout for ACME-42", "Finished the checkout.", "checkout.js")))
	rule := w.Remember(memory.Rule, "Migrations are reviewed by two people")
	effect := Must(w.PreviewPattern(t.Context(), broad))
	Same(t, effect.Sweeping, true)
	Same(t, effect.Examples[0], memory.Rewrite{Before: rule.Text, After: "[redacted]ns are [redacted] by two people"})

	w.Set("redactExtra", []string{broad, `ACME-\d+`})
	w.Import(w.Session(Claude, "s2", time.Minute, Exchange("Document the warehouse", "Done with it.")))
	shown := fmt.Sprint(w.Asks(), w.NoteTexts(), w.BriefText(), w.Published(w.Shop), Must(publish.MemoryLog(w.T.Context(), w.Env, w.Shop)))
	for _, found := range w.SearchFor("the").Results {
		shown += found.Snippet
	}
	Lacks(t, shown, "Refactor", "Migrations", "warehouse", "checkout.js")
	w.ExpectNowhere("ACME-42")
	Same(t, Must(daemon.Status(t.Context(), w.Env)).Problems[0].Code, "redaction_held")
	Same(t, len(Must(pipeline.HeldPatterns(t.Context(), w.Env))), 1)
	Check(w.Notes().Approve(t.Context(), rule.ID))

	w.Set("redactExtra", []string{})
	w.Import()
	InOrder(t, w.Asks(), "Document the warehouse", "Refactor the checkout")
	InOrder(t, w.Published(w.Shop), rule.Text)
	Lacks(t, fmt.Sprint(Must(daemon.Status(t.Context(), w.Env)).Problems), "redaction_held")

	w.Set("redactExtra", []string{broad})
	Check(pipeline.ConfirmPattern(t.Context(), w.Env, broad))
	w.ExpectNowhere("warehouse")
	Same(t, len(Must(pipeline.HeldPatterns(t.Context(), w.Env))), 0)
}

func TestAPatternThatMatchesNothingAtAllIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	Refused(t, Second(w.UpdateSettings(t.Context(), map[string]json.RawMessage{"redactExtra": []byte(`["a*"]`)})), "empty")
}
