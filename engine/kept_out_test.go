package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/capture"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// askAt adds an ask and its answer, both with this timestamp, to one session in the shop.
func (w *world) askAt(at time.Time, ask string) {
	path := filepath.Join(w.home, ".claude", "projects", "p", "clock.jsonl")
	text := w.read(path)
	for _, role := range []string{"user", "assistant"} {
		message := fields{"role": role, "content": []fields{{"type": "text", "text": ask}}, "stop_reason": "end_turn"}
		line := fields{"type": role, "uuid": role + ask, "sessionId": "clock", "cwd": w.shop, "timestamp": at, "message": message}
		text += string(must(json.Marshal(line))) + "\n"
	}
	w.write(path, text)
}

// duringPause does some work that is read only after the pause has ended.
func (w *world) duringPause(work func()) {
	check(w.PauseProject(w.t.Context(), w.shop))
	work()
	time.Sleep(2 * time.Millisecond) // pauses are kept to the millisecond
	check(w.ResumeProject(w.t.Context(), w.shop))
}

func TestATimestampInTheFutureOpensNoPause(t *testing.T) {
	for _, ahead := range []time.Duration{10 * time.Minute, 24 * time.Hour} {
		w := newWorld(t)
		w.askAt(time.Now().Add(-time.Hour), "Open the shop")
		w.askAt(time.Now().Add(ahead), "Wind the clock")
		w.sync()
		w.duringPause(func() {
			w.askAt(time.Now(), "Price the zebra feed")
			w.askAt(time.Now().Add(48*time.Hour), "Sell the zebra")
		})
		w.askAt(time.Now(), "Tidy the cart")
		w.sync()
		w.expectNowhere("zebra")
		inOrder(t, w.asks(), "Tidy the cart")
		for _, entry := range w.feed() {
			if time.Until(entry.ActiveAt) > time.Hour {
				t.Errorf("%q is dated %v", entry.Ask, entry.ActiveAt)
			}
		}
	}
}

func TestWorkUnderAMarkerStaysOutOnceTheMarkerIsStashed(t *testing.T) {
	for _, known := range []bool{true, false} {
		w := newWorld(t)
		if known {
			must(w.AddProject(t.Context(), w.shop))
		}
		w.write(filepath.Join(w.shop, ".membridge-off"), "")
		w.askAt(time.Now(), "Price the zebra feed")
		w.prompt(w.sessionIn(w.shop, "clock"), "Price the zebra feed")
		time.Sleep(50 * time.Millisecond) // file times trail the clock
		w.git(w.shop, "stash", "-u")
		w.askAt(time.Now(), "Tidy the cart")
		w.sync()
		equal(t, w.asks(), "Tidy the cart")
		w.expectNowhere("zebra")
	}
}

func TestADeletedProjectStaysPaused(t *testing.T) {
	w := newWorld(t)
	w.workIn(w.shop)
	check(w.PauseProject(t.Context(), w.shop))
	check(w.DeleteProject(t.Context(), w.shop))
	w.askAt(time.Now(), "Sell the zebra")
	w.reimport()
	w.expectNowhere("zebra")
	equal(t, must(projects.Get(t.Context(), w.Env, w.shop)).PausedBy, "user")
}

func TestAPastPauseOutlastsItsProject(t *testing.T) {
	for name, end := range map[string]func(w *world) error{
		"deleted": func(w *world) error { return w.DeleteProject(w.t.Context(), w.shop) },
		"merged": func(w *world) error {
			return pipeline.MergeProjects(w.t.Context(), w.Env, w.shop, must(w.AddProject(w.t.Context(), w.repo("api"))).ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.duringPause(func() { w.askAt(time.Now(), "Price the zebra feed") })
			check(end(w))
			w.sync()
			w.expectNowhere("zebra")
		})
	}
}

func TestTheStricterSettingSurvivesAMerge(t *testing.T) {
	ctx := t.Context()
	w := newWorld(t)
	api, web := w.repo("api"), w.repo("web")
	w.write(filepath.Join(api, "CLAUDE.md"), "Use tabs.\n")
	for _, dir := range []string{w.shop, api, web} {
		w.workIn(dir)
	}
	check(w.SetInjection(ctx, w.shop, "files", nil))
	check(pipeline.MergeProjects(ctx, w.Env, api, w.shop))
	equal(t, w.read(api, "CLAUDE.md"), "Use tabs.\n")

	must(pipeline.RemoveBlock(ctx, w.Env, web))
	w.set("exclude", []string{web})
	inOrder(t, fmt.Sprint(pipeline.MergeProjects(ctx, w.Env, web, w.shop)), "excluded")
	w.set("exclude", []string{})
	check(pipeline.MergeProjects(ctx, w.Env, web, w.shop))
	w.sync()
	equal(t, w.untracked(web)+w.untracked(w.shop), "")
}

func TestAnExcludedProjectIsHiddenAtOnce(t *testing.T) {
	ctx := t.Context()
	w := newWorld(t)
	w.workIn(w.shop)
	must(w.Notes().Add(ctx, memory.NoteInput{Project: w.shop, Text: "A zebra eats twice a day"}))
	must(capture.AddSummary(engine.Options{}, w.shop, strings.NewReader("did: Priced the zebra feed.")))
	w.sync(w.sessionIn(w.repo("api"), "other", turn("Tidy the cart", "Tidied.")))

	w.write(w.Env.Path(state.ConfigFile), `{"exclude": ["\u00a0 ~/code/shop\u200b "]}`)
	equal(t, w.asks(), "Tidy the cart")
	found := w.search("zebra")
	equal(t, len(found.Results), 0)
	equal(t, len(must(recall.Tasks(ctx, w.Env, memory.TaskQuery{})).Tasks), 1)
	w.sync()
	equal(t, w.untracked(w.shop), "")

	w.set("exclude", []string{})
	inOrder(t, w.asks(), "zebra")
	inOrder(t, w.published(w.shop), "zebra")
}

func TestAnEmptiedConfigIsBroken(t *testing.T) {
	w := newWorld(t)
	w.set("exclude", []string{w.shop})
	check(os.Truncate(w.Env.Path(state.ConfigFile), 0))
	w.askAt(time.Now(), "Price the zebra feed")
	_, err := w.Sync(t.Context(), pipeline.Request{})
	inOrder(t, fmt.Sprint(err), "config.json", "empty")
	w.expectNowhere("zebra")
}

func TestAPastedPatternStillMatches(t *testing.T) {
	w := newWorld(t)
	w.set("redactExtra", []string{"\u00a0ACME-[0-9]+ "})
	w.askAt(time.Now(), "Bill (ACME-4417)")
	w.sync()
	inOrder(t, w.asks(), "Bill")
	w.expectNowhere("ACME-4417")
}

func TestWorkInAnExcludedFolderThatIsNoProjectStaysOut(t *testing.T) {
	w := newWorld(t)
	w.set("exclude", []string{w.shop})
	w.askAt(time.Now(), "Price the zebra feed")
	time.Sleep(50 * time.Millisecond) // file times trail the clock
	w.set("exclude", []string{})
	w.askAt(time.Now(), "Tidy the cart")
	w.sync()
	equal(t, w.asks(), "Tidy the cart")
}

func TestAnUnrelatedRepositoryStaysMergedAndSoPaused(t *testing.T) {
	w := newWorld(t)
	api := w.repo("api")
	w.sync(w.sessionIn(api, "other", turn("Tidy the cart", "Tidied.")), w.sessionIn(w.shop, "own", turn("Open up", "Opened.")))
	check(pipeline.MergeProjects(t.Context(), w.Env, "shop", "api"))
	check(w.PauseProject(t.Context(), "api"))
	w.askAt(time.Now(), "Price the zebra feed")
	w.sync()
	w.expectNowhere("zebra")
}
