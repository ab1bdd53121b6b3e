package projects_test

import (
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
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestATimestampInTheFutureOpensNoPause(t *testing.T) {
	t.Parallel()
	for _, ahead := range []time.Duration{10 * time.Minute, 24 * time.Hour} {
		w := newWorld(t)
		w.AskAt(time.Now().Add(-time.Hour), "Open the shop")
		w.AskAt(time.Now().Add(ahead), "Wind the clock")
		w.Import()
		w.DuringPause(func() {
			w.AskAt(time.Now(), "Price the zebra feed")
			w.AskAt(time.Now().Add(48*time.Hour), "Sell the zebra")
		})
		w.AskAt(time.Now(), "Tidy the cart")
		w.Import()
		w.ExpectNowhere("zebra")
		InOrder(t, w.Asks(), "Tidy the cart")
		for _, entry := range w.Entries() {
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
			Must(w.AddProject(t.Context(), w.Shop))
		}
		WriteFile(filepath.Join(w.Shop, ".membridge-off"), "")
		w.AskAt(time.Now(), "Price the zebra feed")
		w.Prompt(w.SessionIn(w.Shop, "clock"), "Price the zebra feed")
		time.Sleep(50 * time.Millisecond) // file times trail the clock
		w.Git(w.Shop, "stash", "-u")
		w.AskAt(time.Now(), "Tidy the cart")
		w.Import()
		Same(t, w.Asks(), "Tidy the cart")
		w.ExpectNowhere("zebra")
	}
}

func TestADeletedProjectStaysPaused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.WorkIn(w.Shop)
	Check(w.PauseProject(t.Context(), w.Shop))
	Check(w.DeleteProject(t.Context(), w.Shop))
	w.AskAt(time.Now(), "Sell the zebra")
	w.Reimport()
	w.ExpectNowhere("zebra")
	Same(t, Must(projects.Get(t.Context(), w.Env, w.Shop)).PausedBy, "user")
}

func TestAPastPauseOutlastsItsProject(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(w *world) error{
		"deleted": func(w *world) error { return w.DeleteProject(w.T.Context(), w.Shop) },
		"merged": func(w *world) error {
			return pipeline.MergeProjects(w.T.Context(), w.Env, w.Shop, Must(w.AddProject(w.T.Context(), w.Repo("api"))).ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.DuringPause(func() { w.AskAt(time.Now(), "Price the zebra feed") })
			Check(end(w))
			w.Import()
			w.ExpectNowhere("zebra")
		})
	}
}

func TestTheStricterSettingSurvivesAMerge(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	w := newWorld(t)
	api, web := w.Repo("api"), w.Repo("web")
	WriteFile(filepath.Join(api, "CLAUDE.md"), "Use tabs.\n")
	for _, dir := range []string{w.Shop, api, web} {
		w.WorkIn(dir)
	}
	Check(w.SetInjection(ctx, w.Shop, "files", nil))
	Check(pipeline.MergeProjects(ctx, w.Env, api, w.Shop))
	Same(t, ReadFile(api, "CLAUDE.md"), "Use tabs.\n")

	Must(pipeline.RemoveBlock(ctx, w.Env, web))
	w.Set("exclude", []string{web})
	InOrder(t, fmt.Sprint(pipeline.MergeProjects(ctx, w.Env, web, w.Shop)), "excluded")
	w.Set("exclude", []string{})
	Check(pipeline.MergeProjects(ctx, w.Env, web, w.Shop))
	w.Import()
	Same(t, w.Untracked(web)+w.Untracked(w.Shop), "")
}

func TestAnExcludedProjectIsHiddenAtOnce(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	w := newWorld(t)
	w.WorkIn(w.Shop)
	Must(w.Notes().Add(ctx, memory.NoteInput{Project: w.Shop, Text: "A zebra eats twice a day"}))
	Must(capture.AddSummary(engine.Options{Home: w.Home}, w.Shop, strings.NewReader("did: Priced the zebra feed.")))
	w.Import(w.SessionIn(w.Repo("api"), "other", Exchange("Tidy the cart", "Tidied.")))

	WriteFile(w.Env.Path(state.ConfigFile), `{"exclude": ["\u00a0 ~/code/shop\u200b "]}`)
	Same(t, w.Asks(), "Tidy the cart")
	found := w.SearchFor("zebra")
	Same(t, len(found.Results), 0)
	Same(t, len(Must(recall.Tasks(ctx, w.Env, memory.TaskQuery{})).Tasks), 1)
	w.Import()
	Same(t, w.Untracked(w.Shop), "")

	w.Set("exclude", []string{})
	InOrder(t, w.Asks(), "zebra")
	InOrder(t, w.Published(w.Shop), "zebra")
}

func TestAnEmptiedConfigIsBroken(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("exclude", []string{w.Shop})
	Check(os.Truncate(w.Env.Path(state.ConfigFile), 0))
	w.AskAt(time.Now(), "Price the zebra feed")
	_, err := w.Sync(t.Context(), pipeline.Request{})
	InOrder(t, fmt.Sprint(err), "config.json", "empty")
	w.ExpectNowhere("zebra")
}

func TestAPastedPatternStillMatches(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("redactExtra", []string{"\u00a0ACME-[0-9]+ "})
	w.AskAt(time.Now(), "Bill (ACME-4417)")
	w.Import()
	InOrder(t, w.Asks(), "Bill")
	w.ExpectNowhere("ACME-4417")
}

func TestWorkInAnExcludedFolderThatIsNoProjectStaysOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("exclude", []string{w.Shop})
	w.AskAt(time.Now(), "Price the zebra feed")
	time.Sleep(50 * time.Millisecond) // file times trail the clock
	w.Set("exclude", []string{})
	w.AskAt(time.Now(), "Tidy the cart")
	w.Import()
	Same(t, w.Asks(), "Tidy the cart")
}

func TestAnUnrelatedRepositoryStaysMergedAndSoPaused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	api := w.Repo("api")
	w.Import(w.SessionIn(api, "other", Exchange("Tidy the cart", "Tidied.")), w.SessionIn(w.Shop, "own", Exchange("Open up", "Opened.")))
	Check(pipeline.MergeProjects(t.Context(), w.Env, "shop", "api"))
	Check(w.PauseProject(t.Context(), "api"))
	w.AskAt(time.Now(), "Price the zebra feed")
	w.Import()
	w.ExpectNowhere("zebra")
}
