package engine_test

import (
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
)

func (w *world) atWork(tool, id string, ago time.Duration) demo.Session {
	return w.session(tool, id, ago, demo.Turn{Ask: "Work on " + id, State: memory.Working, Files: []string{id + ".js"}})
}

func TestTheAskerIsAwaitedThoughAnotherSessionIsAtWork(t *testing.T) {
	w := newWorld(t)
	w.sync(w.atWork(claude, "other", 2*time.Minute))
	written := make(chan string)
	time.AfterFunc(200*time.Millisecond, func() { written <- w.save(w.atWork(claude, "asking", 4*time.Minute)) })
	asker, err := pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.shop, Tool: claude, Session: "asking"})
	<-written
	equal(t, must(asker, err), "asking")
}

func TestAnAskerWithNoSessionIsItsToolsLatestAtWorkInTheWorktree(t *testing.T) {
	w := newWorld(t)
	elsewhere := w.atWork(codex, "elsewhere", 2*time.Minute)
	elsewhere.Dir = w.shop + "-orders"
	w.git(w.shop, "worktree", "add", "-q", "-b", "orders", elsewhere.Dir)
	w.sync(
		w.atWork(codex, "earlier", 5*time.Minute),
		w.atWork(codex, "asking", 4*time.Minute),
		w.session(codex, "limited", 3*time.Minute, demo.Turn{Ask: "Add orders", State: memory.RateLimited}),
		w.atWork(claude, "another-tool", 2*time.Minute),
		elsewhere,
	)
	equal(t, must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.shop, Tool: codex, Session: ""})), "asking")
	equal(t, must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.shop, Tool: "mcp", Session: ""})), "")
}

func TestAnAskerIsNotTheSessionThatWasCleared(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "cleared", time.Hour, turn("Add orders", "Added.")), w.atWork(claude, "asking", 2*time.Minute))
	equal(t, must(pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.shop, Tool: claude, Session: "cleared"})), "asking")
}

func TestAnAskerIsRefusedWhileCaptureIsPaused(t *testing.T) {
	for name, pause := range map[string]func(w *world){
		"project":    func(w *world) { check(w.PauseProject(t.Context(), "shop")) },
		"everything": func(w *world) { check(pipeline.PauseAll(t.Context(), w.Env, true)) },
		"marker":     func(w *world) { w.write(filepath.Join(w.shop, ".membridge-off"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.sync(w.atWork(codex, "earlier", 2*time.Minute))
			pause(w)
			_, err := pipeline.AwaitAsker(t.Context(), w.Env, pipeline.Asker{Project: w.shop, Tool: codex, Session: ""})
			refused(t, err, "capture is paused in shop")
		})
	}
}
