package capture_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestSteeringAndPlansAreRedactedShownFoundAndHandedOver(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	work := Exchange("Add gift cards", "Added gift cards.", "cards.go")
	work.Plan = "# Gift cards\n1. Add a ledger table"
	work.Steering = []memory.Steering{
		{Kind: "refusal", Text: "keep balances in cents, and use password=hunter2zebra"},
		{Kind: "message", Text: "leave the invoices alone"},
		{Kind: "answer", Question: "What is the database password?", Text: "correct9zebra7staple"},
	}
	w.Import(w.Session(Claude, "s1", time.Hour, work))

	w.ExpectNowhere("zebra")
	shown := Must(recall.Session(t.Context(), w.Env, "s1")).Turns[0]
	Same(t, len(shown.Steering), 3)
	Same(t, shown.Plan, work.Plan)
	Same(t, len(shown.Commands), 0)
	for _, words := range []string{"balances cents", "invoices", "ledger table"} {
		Same(t, len(w.SearchFor(words).Results), 1)
	}
	handoff := Must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "s1"})).Text
	for _, words := range []string{"keep balances in cents", "leave the invoices alone", "ledger table"} {
		InOrder(t, handoff, words)
	}
}

func TestForgettingATurnTakesTheTitleAndLaterPlansThatMayRepeatIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	later := Exchange("Now write it down", "Wrote it.")
	later.Plan = "Launch the zeppelin on Monday"
	path := w.SaveSession(
		w.Session(Claude, "s1", time.Hour, Exchange("Set up the shop", "Set up."), Exchange("Price the zeppelin", "Priced."), later),
	)
	w.AppendLine(path, map[string]any{"type": "ai-title", "sessionId": "s1", "aiTitle": "Zeppelin airship pricing"})
	w.Import()
	Same(t, len(w.SearchFor("airship").Results), 1)

	Check(w.Forget(t.Context(), w.Entries()[1].ID))
	w.ExpectNowhere("zeppelin")
	w.Reimport()
	w.ExpectNowhere("zeppelin")
	Same(t, w.Asks(), "Now write it down | Set up the shop")
}

func TestARewoundTurnIsInNoBriefOrHandoff(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	path := filepath.Join(w.Home, ".claude", "projects", "p", "s1.jsonl")
	for i, line := range [][4]string{
		{"user", "a", "", "Add coupons"}, {"assistant", "a2", "a", "Added coupons."},
		{"user", "b", "a2", "Paint it purple"}, {"assistant", "b2", "b", "Painted it purple."},
		{"user", "c", "a2", "Paint it green"}, {"assistant", "c2", "c", "Painted it green."},
	} {
		w.AppendLine(path, map[string]any{"type": line[0], "uuid": line[1], "parentUuid": line[2], "sessionId": "s1", "cwd": w.Shop,
			"timestamp": time.Now().Add(time.Duration(i-60) * time.Minute),
			"message":   map[string]any{"id": line[1], "content": []map[string]any{{"type": "text", "text": line[3]}}}})
		w.Import()
	}
	Same(t, w.Entries()[1].Rewound, true)
	Lacks(t, w.BriefText()+Must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "s1"})).Text, "purple")
}
