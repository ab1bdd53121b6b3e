package capture_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/daemon"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

type sample struct {
	File, Cwd    string
	Asks, Edited []string
	Subagent     bool
	Delegated    []string `json:"subagent_edited"`
}

// TestSamplesInAnyOrder imports the real tools' transcripts one at a time, forwards and backwards.
func TestSamplesInAnyOrder(t *testing.T) {
	t.Parallel()
	for tool, home := range map[string]string{"claude": ".claude", "codex": ".codex"} {
		source := filepath.Join("..", "agents", tool, "testdata")
		var samples []sample
		Check(json.Unmarshal(Must(os.ReadFile(filepath.Join(source, "expected.json"))), &samples))
		for range 2 {
			w := newWorld(t)
			shop := w.Repo("shop-app")
			w.Git(shop, "worktree", "add", "-q", shop+"-coupons")
			slices.Reverse(samples)
			for _, s := range samples {
				WriteFile(filepath.Join(w.Home, home, s.File), strings.ReplaceAll(ReadFile(source, s.File), "/tmp/dev/shop-app", shop))
				w.Import()
			}
			feed, total := w.Entries(), 0
			slices.Reverse(feed)
			for _, s := range slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.Subagent }) {
				var asks, files, want []string
				for _, entry := range feed {
					if strings.HasSuffix(s.File, entry.Session+".jsonl") {
						asks, files = append(asks, entry.Ask), append(files, entry.Files...)
						Same(t, *entry.Project, shop)
					}
				}
				for _, path := range slices.Concat(s.Edited, s.Delegated) {
					want = append(want, strings.TrimPrefix(path, strings.TrimSuffix(s.Cwd, "/src")+"/"))
				}
				Same(t, asks, s.Asks)
				Same(t, slices.Sorted(slices.Values(files)), slices.Sorted(slices.Values(want)))
				total += len(asks)
			}
			Same(t, len(feed), total)
		}
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	key := "ghp_" + strings.Repeat("aB3xK9", 6)
	w.Set("redact", []string{"project falcon"})
	w.Import(w.Session(Claude, "s1", time.Hour, demo.Turn{
		Ask:    strings.Repeat("pad ", 4092) + key,
		Answer: "Used " + key + " for Project Falcon.",
		Files:  []string{key + ".txt"},
		Commands: []memory.Command{
			{Text: "gh auth login --token " + key, Failed: true},
		},
		Todos: []memory.Todo{{Text: "Rotate " + key}},
	}))
	for _, text := range []string{key[:10], "falcon", "tool output"} {
		w.ExpectNowhere(text)
	}
	stored := Must(recall.Session(t.Context(), w.Env, "s1")).Turns[0]
	InOrder(t, stored.Did, "Used [redacted:", "for [redacted].")
	Same(t, stored.Commands[0].Failed, true)
	Same(t, len(stored.Ask) <= 16<<10, true)
}

func TestNewRulesReachStoredText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Codex, "s1", time.Hour, Exchange("Ship zanzibar today", "Shipped zanzibar.", "zanzibar.go")))
	w.Set("redact", []string{"zanzibar"})
	Same(t, w.Asks(), "Ship [redacted] today")
	w.Import()
	w.ExpectNowhere("zanzibar")
	Same(t, len(w.SearchFor("ship").Results), 1)
}

func TestForgetLeavesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	mixed := w.Session(
		Claude,
		"mixed",
		time.Hour,
		Exchange("Add a cart", "Added it."),
		Exchange("Contact xylophonist", "Wrote to xylophonist.", "xylophonist.md"),
	)
	whole := w.Session(Codex, "whole", 2*time.Hour, Exchange("Find the quokka", "Found the quokka."))
	w.Import(mixed, whole)
	Check(w.Forget(t.Context(), w.Entries()[0].ID[:8], "whole"))
	w.ExpectNowhere("xylophon")
	w.ExpectNowhere("quokka")

	whole.Turns = append(whole.Turns, Exchange("Feed the quokka", "Fed it."))
	w.SaveSession(whole)
	w.Reimport()
	Same(t, w.Asks(), "Add a cart")
	if err := w.Forget(t.Context(), "mixed", "no-such-id"); err == nil || w.Asks() != "Add a cart" {
		t.Errorf("a bad id must change nothing: %v", err)
	}
	Check(w.Forget(t.Context(), "mixed"))
	w.ExpectNowhere("add a cart")
}

func TestPausedWorkIsNeverImported(t *testing.T) {
	t.Parallel()
	marker := func(w *world) string { return filepath.Join(w.Shop, ".membridge-off") }
	for name, way := range map[string][2]func(*world){
		"project":  {func(w *world) { Check(w.PauseProject(t.Context(), "shop")) }, func(w *world) { Check(w.ResumeProject(t.Context(), "shop")) }},
		"all":      {func(w *world) { Check(pipeline.PauseAll(t.Context(), w.Env, true)) }, func(w *world) { Check(pipeline.PauseAll(t.Context(), w.Env, false)) }},
		"marker":   {func(w *world) { WriteFile(marker(w), "") }, func(w *world) { Check(os.Remove(marker(w))) }},
		"excluded": {func(w *world) { w.Set("exclude", []string{"*sho*p"}) }, func(w *world) { w.Set("exclude", []string{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Import(w.Session(Claude, "before", time.Hour, Exchange("Before", "Ok.")))
			way[0](w)
			w.Import(w.Session(Claude, "seen", 0, Exchange("Private and synced", "Ok.")))
			w.SaveSession(w.Session(Codex, "unseen", 0, Exchange("Private and not synced", "Ok.")))
			time.Sleep(30 * time.Millisecond) // file times are coarser than the clock
			way[1](w)
			w.SaveSession(w.Session(Claude, "after", -time.Second, Exchange("After", "Ok.")))
			w.Reimport()
			Same(t, w.Asks(), "After | Before")
			w.ExpectNowhere("private and")
		})
	}
}

func TestTranscriptsComeAndGo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Codex, "s1", time.Hour, Exchange("One", "Did one."), Exchange("Two", "Did two."))
	path := w.SaveSession(s)
	w.Import()
	ids := w.Entries()[0].ID

	archived := filepath.Join(w.Home, ".codex", "archived_sessions", "s1.jsonl")
	WriteFile(archived, ReadFile(path))
	Check(os.Remove(path))
	Same(t, w.Import().NewEntries, 0)
	Same(t, w.Entries()[0].ID, ids)

	s.Turns = []demo.Turn{Exchange("Rewritten", strings.Repeat("Much longer. ", 200))}
	Must(s.Write(filepath.Dir(archived)))
	w.Import()
	Same(t, w.Asks(), "Rewritten")

	Check(os.Truncate(archived, 0))
	w.Import()
	Check(os.Remove(archived))
	w.Import()
	Same(t, w.Asks(), "Rewritten")
}

func TestAMovedCheckoutKeepsItsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Before the move", "Ok.", "src/a.go")))
	old := w.Shop
	w.Shop = filepath.Join(w.Home, "code", "renamed")
	Check(os.Rename(old, w.Shop))
	w.SaveSession(w.Session(Codex, "s2", time.Minute, Exchange("After the move", "Ok.")))
	w.Reimport()

	projects := Must(projects.List(w.Home, w.Env.Store(t.Context())))
	Same(
		t,
		[]any{len(projects), projects[0].Name, projects[0].Entries, w.Entries()[1].Files},
		[]any{1, "renamed", 2, []string{"src/a.go"}},
	)
	InOrder(t, w.Published(w.Shop), "After the move", "Before the move")
	Must(pipeline.RemoveBlock(t.Context(), w.Env, "renamed"))
	Same(t, w.Git(w.Shop, "status", "--porcelain", "--ignored"), "")
}

func TestFoldersOfOneNameAreSeparateUntilMerged(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	other := w.Session(Codex, "s2", time.Minute, Exchange("There", "Ok.", "/etc/hosts"))
	other.Dir = w.Repo(filepath.Join("client", "shop"))
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Here", "Ok.")), other)
	Same(t, w.Entries()[0].Files, []string{})
	if _, err := projects.Get(t.Context(), w.Env, "shop"); err == nil {
		t.Error("the name is ambiguous")
	}
	Check(pipeline.MergeProjects(t.Context(), w.Env, other.Dir, w.Shop))
	Same(t, Must(projects.Get(t.Context(), w.Env, "shop")).Entries, 2)

	Check(w.DeleteProject(t.Context(), "shop"))
	w.Reimport()
	Same(t, len(Must(projects.List(w.Home, w.Env.Store(t.Context())))), 0)
	Same(t, w.Git(w.Shop, "status", "--porcelain", "--ignored"), "")
}

func TestDryRunChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.SaveSession(w.Session(Codex, "s1", time.Hour, Exchange("One", "Ok.")))
	preview := Must(w.Sync(t.Context(), pipeline.Request{DryRun: true}))
	Same(t, w.Asks()+w.Git(w.Shop, "status", "--porcelain", "--ignored"), "")
	actual := w.Import()
	Same(t, []any{preview.NewEntries, preview.Files}, []any{1, actual.Files})
	Same(t, len(w.Import().Files), 0)
}

func TestTroubleIsReportedAndTheRestCarriesOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	gone := w.Session(Claude, "gone", time.Hour, Exchange("In a deleted project", "Ok."))
	gone.Dir = filepath.Join(w.Home, "deleted")
	path := w.SaveSession(w.Session(Codex, "s1", time.Minute, Exchange("Fine", "Ok.")))
	WriteFile(path, ReadFile(path)+"{torn\n")
	WriteFile(filepath.Join(filepath.Dir(path), "new-format.jsonl"), `{"v":2}`+"\n")
	Same(t, w.Import(gone).Skipped, 1)
	Same(t, w.Asks(), "Fine | In a deleted project")
	problems := string(Must(json.Marshal(Must(daemon.Doctor(t.Context(), w.Env)))))
	InOrder(t, problems, "project_missing", "not recognised", "1 malformed")
}

func TestABrokenConfigStopsTheSync(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.SaveSession(w.Session(Codex, "s1", time.Hour, Exchange("Wombat", "Ok.")))
	WriteFile(w.Env.Path(state.ConfigFile), "{\n\"redact\": [\"(\"]\n}")
	_, err := w.Sync(t.Context(), pipeline.Request{})
	InOrder(t, err.Error(), "config.json", "line 2", "(")
	Same(t, Must(daemon.Status(t.Context(), w.Env)).Problems[0].Code, "config")
	w.ExpectNowhere("wombat")
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "membridge.db")
	db := Must(sql.Open("sqlite3", path))
	Must(db.Exec("CREATE TABLE future (x); PRAGMA user_version = 999"))
	Check(db.Close())
	before := Must(os.ReadFile(path))
	_, err := engine.Open(engine.Options{Dir: dir})
	InOrder(t, err.Error(), "newer MemBridge")
	Same(t, slices.Equal(before, Must(os.ReadFile(path))), true)
}

func TestPagesCoverTheFeedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, id := range []string{"a", "b", "c"} {
		s := w.Session(Claude, id, 0, Exchange("Add "+id, "Added "+id+".", id+".go"), Exchange("run the tests", "They pass."))
		s.Start = time.Now().Add(-time.Hour).Truncate(time.Hour)
		w.Import(s)
	}
	var paged []memory.Entry
	for query := (memory.FeedQuery{Limit: 2, Filter: memory.Filter{Person: "test user", Tool: Claude, Project: "shop"}}); ; {
		page := Must(recall.Feed(t.Context(), w.Env, query))
		if paged = append(paged, page.Entries...); page.Next == nil {
			break
		}
		query.After = *page.Next
	}
	Same(t, string(Must(json.Marshal(paged))), string(Must(json.Marshal(w.Entries()))))
}
