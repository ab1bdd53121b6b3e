package engine_test

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
)

func TestSteeringAndPlansAreRedactedShownFoundAndHandedOver(t *testing.T) {
	w := newWorld(t)
	work := turn("Add gift cards", "Added gift cards.", "cards.go")
	work.Plan = "# Gift cards\n1. Add a ledger table"
	work.Steering = []memory.Steering{
		{Kind: "refusal", Text: "keep balances in cents, and use password=hunter2zebra"},
		{Kind: "message", Text: "leave the invoices alone"},
		{Kind: "answer", Question: "What is the database password?", Text: "correct9zebra7staple"},
	}
	w.sync(w.session(claude, "s1", time.Hour, work))

	w.expectNowhere("zebra")
	shown := must(recall.Session(t.Context(), w.Env, "s1")).Turns[0]
	equal(t, len(shown.Steering), 3)
	equal(t, shown.Plan, work.Plan)
	equal(t, len(shown.Commands), 0)
	for _, words := range []string{"balances cents", "invoices", "ledger table"} {
		equal(t, len(w.search(words).Results), 1)
	}
	handoff := must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "s1"})).Text
	for _, words := range []string{"keep balances in cents", "leave the invoices alone", "ledger table"} {
		inOrder(t, handoff, words)
	}
}

func (w *world) appendLine(path string, line map[string]any) {
	w.write(path, w.read(path)+string(must(json.Marshal(line)))+"\n")
}

func TestForgettingATurnTakesTheTitleAndLaterPlansThatMayRepeatIt(t *testing.T) {
	w := newWorld(t)
	later := turn("Now write it down", "Wrote it.")
	later.Plan = "Launch the zeppelin on Monday"
	path := w.save(
		w.session(claude, "s1", time.Hour, turn("Set up the shop", "Set up."), turn("Price the zeppelin", "Priced."), later),
	)
	w.appendLine(path, map[string]any{"type": "ai-title", "sessionId": "s1", "aiTitle": "Zeppelin airship pricing"})
	w.sync()
	equal(t, len(w.search("airship").Results), 1)

	check(w.Forget(t.Context(), w.feed()[1].ID))
	w.expectNowhere("zeppelin")
	w.reimport()
	w.expectNowhere("zeppelin")
	equal(t, w.asks(), "Now write it down | Set up the shop")
}

func TestARewoundTurnIsInNoBriefOrHandoff(t *testing.T) {
	w := newWorld(t)
	path := filepath.Join(w.home, ".claude", "projects", "p", "s1.jsonl")
	for i, line := range [][4]string{
		{"user", "a", "", "Add coupons"}, {"assistant", "a2", "a", "Added coupons."},
		{"user", "b", "a2", "Paint it purple"}, {"assistant", "b2", "b", "Painted it purple."},
		{"user", "c", "a2", "Paint it green"}, {"assistant", "c2", "c", "Painted it green."},
	} {
		w.appendLine(path, map[string]any{"type": line[0], "uuid": line[1], "parentUuid": line[2], "sessionId": "s1", "cwd": w.shop,
			"timestamp": time.Now().Add(time.Duration(i-60) * time.Minute),
			"message":   map[string]any{"id": line[1], "content": []map[string]any{{"type": "text", "text": line[3]}}}})
		w.sync()
	}
	equal(t, w.feed()[1].Rewound, true)
	lacks(t, w.brief()+must(handoff.Get(t.Context(), w.Env, handoff.Options{Session: "s1"})).Text, "purple")
}
