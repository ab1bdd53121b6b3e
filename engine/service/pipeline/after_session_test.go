package pipeline_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
)

func TestAnAnswerThatLandsJustAfterStopGetsIn(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	folder := filepath.Join(w.Home, ".claude", "projects", "p")
	session := demo.Session{Tool: "claude-code", ID: "s1", Dir: w.Shop, Branch: "main", Start: time.Now()}
	session.Turns = []demo.Turn{{Ask: "Round the totals", Files: []string{"cart.go"}, State: memory.Working}}
	Must(session.Write(folder))
	synced := make(chan error, 1)
	go func() {
		_, err := pipeline.Sync(t.Context(), w.Env, pipeline.Request{AfterSession: "s1"})
		synced <- err
	}()
	for w.Asks() == "" && len(synced) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	// Written under the lock, the answer is in time only if the waiting sync has let go of it.
	Check(w.Env.Exclusively(t.Context(), func() error {
		session.Turns[0].State = ""
		session.Turns[0].Answer = "Totals round once."
		_, err := session.Write(folder)
		return err
	}))
	Check(<-synced)
	Holds(t, ReadFile(w.Shop, ".git", "membridge", "brief.md"), "Totals round once.")
}
