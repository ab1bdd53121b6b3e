package capture_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/capture"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
)

// save writes the transcript of a session in the shop.
func save(w *World, start time.Time, asks ...string) {
	session := demo.Session{Tool: "claude-code", ID: "s1", Dir: w.Shop, Branch: "main", Start: start}
	for _, ask := range asks {
		session.Turns = append(session.Turns, demo.Turn{Ask: ask, Answer: "Made the change."})
	}
	Must(session.Write(filepath.Join(w.Home, ".claude", "projects", "p")))
}

func run(t *testing.T, w *World) (memory.SyncReport, error) {
	return capture.Run(t.Context(), w.Env, capture.Request{Rules: w.Rules()})
}

func TestOnlyWhatIsNewIsRead(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	start := time.Now().Add(-time.Hour)
	save(w, start, "Round the totals")
	Equal(t, Must(run(t, w)).NewEntries, 1)
	Equal(t, Must(run(t, w)).NewEntries, 0)
	save(w, start, "Round the totals", "Add gift cards")
	Equal(t, Must(run(t, w)).NewEntries, 1)
	Equal(t, w.Asks(), "Add gift cards | Round the totals")
}

func TestNothingIsReadWhenPausesAreUnknown(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	save(w, time.Now().Add(-time.Hour), "Round the totals")
	mend := w.BreakTable("pauses")
	_, err := run(t, w)
	Fails(t, err, "pauses")
	mend()
	Equal(t, w.Asks(), "")
	Equal(t, Must(run(t, w)).NewEntries, 1)
}

func TestLoggedWorkIsRedactedAndItsFilesAreLocal(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Set("redactExtra", []string{`ACME-\d+`})
	log := memory.WorkLog{Project: w.Shop, Tool: "My Editor", Summary: "Billed ACME-4417"}
	log.Artifacts = []string{filepath.Join(w.Shop, "README.md")}
	entry := w.Entry(Must(capture.LogWork(t.Context(), w.Env, log)).ID)
	Equal(t, entry.Tool, "my-editor")
	Equal(t, entry.Files, []string{"README.md"})
	Lacks(t, entry.Ask+entry.Did, "4417")
}
