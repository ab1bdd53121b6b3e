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
)

func TestASweepingPatternRewritesTheStoreOnlyOnConfirmation(t *testing.T) {
	const broad = "[A-Z0-9]{8}"
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, turn("Refactor the checkout for ACME-42", "Finished the checkout.", "checkout.js")))
	rule := w.note(memory.Rule, "Migrations are reviewed by two people")
	effect := must(w.PreviewPattern(t.Context(), broad))
	equal(t, effect.Sweeping, true)
	equal(t, effect.Examples[0], memory.Rewrite{Before: rule.Text, After: "[redacted]ns are [redacted] by two people"})

	w.set("redactExtra", []string{broad, `ACME-\d+`})
	w.sync(w.session(claude, "s2", time.Minute, turn("Document the warehouse", "Done with it.")))
	shown := fmt.Sprint(w.asks(), w.notes(), w.brief(), w.published(w.shop), must(publish.MemoryLog(w.t.Context(), w.Env, w.shop)))
	for _, found := range w.search("the").Results {
		shown += found.Snippet
	}
	lacks(t, shown, "Refactor", "Migrations", "warehouse", "checkout.js")
	w.expectNowhere("ACME-42")
	equal(t, must(daemon.Status(t.Context(), w.Env)).Problems[0].Code, "redaction_held")
	equal(t, len(must(pipeline.HeldPatterns(t.Context(), w.Env))), 1)
	check(w.Notes().Approve(t.Context(), rule.ID))

	w.set("redactExtra", []string{})
	w.sync()
	inOrder(t, w.asks(), "Document the warehouse", "Refactor the checkout")
	inOrder(t, w.published(w.shop), rule.Text)
	lacks(t, fmt.Sprint(must(daemon.Status(t.Context(), w.Env)).Problems), "redaction_held")

	w.set("redactExtra", []string{broad})
	check(pipeline.ConfirmPattern(t.Context(), w.Env, broad))
	w.expectNowhere("warehouse")
	equal(t, len(must(pipeline.HeldPatterns(t.Context(), w.Env))), 0)
}

func TestAPatternThatMatchesNothingAtAllIsRefused(t *testing.T) {
	w := newWorld(t)
	refused(t, second(w.UpdateSettings(t.Context(), map[string]json.RawMessage{"redactExtra": []byte(`["a*"]`)})), "empty")
}
