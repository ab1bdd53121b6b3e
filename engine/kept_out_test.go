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
	"membridge/engine/memory"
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
	check(w.Projects().Pause(w.t.Context(), w.shop))
	work()
	time.Sleep(2 * time.Millisecond) // pauses are kept to the millisecond
	check(w.Projects().Resume(w.t.Context(), w.shop))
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
			must(w.Projects().Add(t.Context(), w.shop))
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
	check(w.Projects().Pause(t.Context(), w.shop))
	check(w.Projects().Delete(t.Context(), w.shop))
	w.askAt(time.Now(), "Sell the zebra")
	w.reimport()
	w.expectNowhere("zebra")
	equal(t, must(w.Projects().Get(t.Context(), w.shop)).PausedBy, "user")
}

func TestAPastPauseOutlastsItsProject(t *testing.T) {
	for name, end := range map[string]func(w *world) error{
		"deleted": func(w *world) error { return w.Projects().Delete(w.t.Context(), w.shop) },
		"merged": func(w *world) error {
			return w.Projects().Merge(w.t.Context(), w.shop, must(w.Projects().Add(w.t.Context(), w.repo("api"))).ID)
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
	check(w.Projects().SetInjection(ctx, w.shop, "files", nil))
	check(w.Projects().Merge(ctx, api, w.shop))
	equal(t, w.read(api, "CLAUDE.md"), "Use tabs.\n")

	must(w.Projects().RemoveBlock(ctx, web))
	w.set("exclude", []string{web})
	inOrder(t, fmt.Sprint(w.Projects().Merge(ctx, web, w.shop)), "excluded")
	w.set("exclude", []string{})
	check(w.Projects().Merge(ctx, web, w.shop))
	w.sync()
	equal(t, w.untracked(web)+w.untracked(w.shop), "")
}

func TestAnExcludedProjectIsHiddenAtOnce(t *testing.T) {
	ctx := t.Context()
	w := newWorld(t)
	w.workIn(w.shop)
	must(w.Notes().Add(ctx, memory.NoteInput{Project: w.shop, Text: "A zebra eats twice a day"}))
	must(engine.AddSummary(engine.Options{}, w.shop, strings.NewReader("did: Priced the zebra feed.")))
	w.sync(w.sessionIn(w.repo("api"), "other", turn("Tidy the cart", "Tidied.")))

	w.write(w.SettingsPath(), `{"exclude": ["\u00a0 ~/code/shop\u200b "]}`)
	equal(t, w.asks(), "Tidy the cart")
	found := w.search("zebra")
	equal(t, len(found.Results), 0)
	equal(t, len(must(w.Tasks().List(ctx, memory.TaskQuery{})).Tasks), 1)
	w.sync()
	equal(t, w.untracked(w.shop), "")

	w.set("exclude", []string{})
	inOrder(t, w.asks(), "zebra")
	inOrder(t, w.published(w.shop), "zebra")
}

func TestAnEmptiedConfigIsBroken(t *testing.T) {
	w := newWorld(t)
	w.set("exclude", []string{w.shop})
	check(os.Truncate(w.SettingsPath(), 0))
	w.askAt(time.Now(), "Price the zebra feed")
	_, err := w.Sync(t.Context(), engine.SyncOptions{})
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
	check(w.Projects().Merge(t.Context(), "shop", "api"))
	check(w.Projects().Pause(t.Context(), "api"))
	w.askAt(time.Now(), "Price the zebra feed")
	w.sync()
	w.expectNowhere("zebra")
}
