package handoff_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func (w *world) atWork(tool, id string, ago time.Duration) demo.Session {
	return w.Session(tool, id, ago, demo.Turn{Ask: "Work on " + id, State: memory.Working, Files: []string{id + ".js"}})
}

func TestTheAskerIsAwaitedThoughAnotherSessionIsAtWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.atWork(Claude, "other", 2*time.Minute))
	written := make(chan string)
	time.AfterFunc(200*time.Millisecond, func() { written <- w.SaveSession(w.atWork(Claude, "asking", 4*time.Minute)) })
	asker, err := pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.Shop, Tool: Claude, Session: "asking"})
	<-written
	Same(t, Must(asker, err), "asking")
}

func TestAnAskerWithNoSessionIsItsToolsLatestAtWorkInTheWorktree(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	elsewhere := w.atWork(Codex, "elsewhere", 2*time.Minute)
	elsewhere.Dir = w.Shop + "-orders"
	w.Git(w.Shop, "worktree", "add", "-q", "-b", "orders", elsewhere.Dir)
	w.Import(
		w.atWork(Codex, "earlier", 5*time.Minute),
		w.atWork(Codex, "asking", 4*time.Minute),
		w.Session(Codex, "limited", 3*time.Minute, demo.Turn{Ask: "Add orders", State: memory.RateLimited}),
		w.atWork(Claude, "another-tool", 2*time.Minute),
		elsewhere,
	)
	Same(t, Must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.Shop, Tool: Codex, Session: ""})), "asking")
	Same(t, Must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.Shop, Tool: "mcp", Session: ""})), "")
}

func TestAnAskerIsNotTheSessionThatWasCleared(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "cleared", time.Hour, Exchange("Add orders", "Added.")), w.atWork(Claude, "asking", 2*time.Minute))
	Same(t, Must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.Shop, Tool: Claude, Session: "cleared"})), "asking")
}

func TestAnAskerIsRefusedWhileCaptureIsPaused(t *testing.T) {
	t.Parallel()
	for name, pause := range map[string]func(w *world){
		"project":    func(w *world) { Check(w.PauseProject(t.Context(), "shop")) },
		"everything": func(w *world) { Check(pipeline.PauseAll(t.Context(), w.Env, true)) },
		"marker":     func(w *world) { WriteFile(filepath.Join(w.Shop, ".membridge-off"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Import(w.atWork(Codex, "earlier", 2*time.Minute))
			pause(w)
			_, err := pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.Shop, Tool: Codex, Session: ""})
			Refused(t, err, "capture is paused in shop")
		})
	}
}
