package engine_test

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
)

type sample struct {
	File, Cwd    string
	Asks, Edited []string
	Subagent     bool
	Delegated    []string `json:"subagent_edited"`
}

// TestSamplesInAnyOrder imports the real tools' transcripts one at a time, forwards and backwards.
func TestSamplesInAnyOrder(t *testing.T) {
	for tool, home := range map[string]string{"claude": ".claude", "codex": ".codex"} {
		source := filepath.Join("agents", tool, "testdata")
		var samples []sample
		check(json.Unmarshal(must(os.ReadFile(filepath.Join(source, "expected.json"))), &samples))
		for range 2 {
			w := newWorld(t)
			shop := w.repo("shop-app")
			w.git(shop, "worktree", "add", "-q", shop+"-coupons")
			slices.Reverse(samples)
			for _, s := range samples {
				w.write(filepath.Join(w.home, home, s.File), strings.ReplaceAll(w.read(source, s.File), "/tmp/dev/shop-app", shop))
				w.sync()
			}
			feed, total := w.feed(), 0
			slices.Reverse(feed)
			for _, s := range slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.Subagent }) {
				var asks, files, want []string
				for _, entry := range feed {
					if strings.HasSuffix(s.File, entry.Session+".jsonl") {
						asks, files = append(asks, entry.Ask), append(files, entry.Files...)
						equal(t, *entry.Project, shop)
					}
				}
				for _, path := range slices.Concat(s.Edited, s.Delegated) {
					want = append(want, strings.TrimPrefix(path, strings.TrimSuffix(s.Cwd, "/src")+"/"))
				}
				equal(t, asks, s.Asks)
				equal(t, slices.Sorted(slices.Values(files)), slices.Sorted(slices.Values(want)))
				total += len(asks)
			}
			equal(t, len(feed), total)
		}
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	w := newWorld(t)
	key := "ghp_" + strings.Repeat("aB3xK9", 6)
	w.set("redact", []string{"project falcon"})
	w.sync(w.session(claude, "s1", time.Hour, demo.Turn{
		Ask:    strings.Repeat("pad ", 4092) + key,
		Answer: "Used " + key + " for Project Falcon.",
		Files:  []string{key + ".txt"},
		Commands: []memory.Command{
			{Text: "gh auth login --token " + key, Failed: true},
		},
		Todos: []memory.Todo{{Text: "Rotate " + key}},
	}))
	for _, text := range []string{key[:10], "falcon", "tool output"} {
		w.expectNowhere(text)
	}
	stored := must(recall.Session(t.Context(), w.Env, "s1")).Turns[0]
	inOrder(t, stored.Did, "Used [redacted:", "for [redacted].")
	equal(t, stored.Commands[0].Failed, true)
	equal(t, len(stored.Ask) <= 16<<10, true)
}

func TestNewRulesReachStoredText(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "s1", time.Hour, turn("Ship zanzibar today", "Shipped zanzibar.", "zanzibar.go")))
	w.set("redact", []string{"zanzibar"})
	equal(t, w.asks(), "Ship [redacted] today")
	w.sync()
	w.expectNowhere("zanzibar")
	equal(t, len(w.search("ship").Results), 1)
}

func TestForgetLeavesNothing(t *testing.T) {
	w := newWorld(t)
	mixed := w.session(
		claude,
		"mixed",
		time.Hour,
		turn("Add a cart", "Added it."),
		turn("Contact xylophonist", "Wrote to xylophonist.", "xylophonist.md"),
	)
	whole := w.session(codex, "whole", 2*time.Hour, turn("Find the quokka", "Found the quokka."))
	w.sync(mixed, whole)
	check(w.Forget(t.Context(), w.feed()[0].ID[:8], "whole"))
	w.expectNowhere("xylophon")
	w.expectNowhere("quokka")

	whole.Turns = append(whole.Turns, turn("Feed the quokka", "Fed it."))
	w.save(whole)
	w.reimport()
	equal(t, w.asks(), "Add a cart")
	if err := w.Forget(t.Context(), "mixed", "no-such-id"); err == nil || w.asks() != "Add a cart" {
		t.Errorf("a bad id must change nothing: %v", err)
	}
	check(w.Forget(t.Context(), "mixed"))
	w.expectNowhere("add a cart")
}

func TestPausedWorkIsNeverImported(t *testing.T) {
	marker := func(w *world) string { return filepath.Join(w.shop, ".membridge-off") }
	for name, way := range map[string][2]func(*world){
		"project":  {func(w *world) { check(w.PauseProject(t.Context(), "shop")) }, func(w *world) { check(w.ResumeProject(t.Context(), "shop")) }},
		"all":      {func(w *world) { check(pipeline.PauseAll(t.Context(), w.Env, true)) }, func(w *world) { check(pipeline.PauseAll(t.Context(), w.Env, false)) }},
		"marker":   {func(w *world) { w.write(marker(w), "") }, func(w *world) { check(os.Remove(marker(w))) }},
		"excluded": {func(w *world) { w.set("exclude", []string{"*sho*p"}) }, func(w *world) { w.set("exclude", []string{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.sync(w.session(claude, "before", time.Hour, turn("Before", "Ok.")))
			way[0](w)
			w.sync(w.session(claude, "seen", 0, turn("Private and synced", "Ok.")))
			w.save(w.session(codex, "unseen", 0, turn("Private and not synced", "Ok.")))
			time.Sleep(30 * time.Millisecond) // file times are coarser than the clock
			way[1](w)
			w.save(w.session(claude, "after", -time.Second, turn("After", "Ok.")))
			w.reimport()
			equal(t, w.asks(), "After | Before")
			w.expectNowhere("private and")
		})
	}
}

func TestTranscriptsComeAndGo(t *testing.T) {
	w := newWorld(t)
	s := w.session(codex, "s1", time.Hour, turn("One", "Did one."), turn("Two", "Did two."))
	path := w.save(s)
	w.sync()
	ids := w.feed()[0].ID

	archived := filepath.Join(w.home, ".codex", "archived_sessions", "s1.jsonl")
	w.write(archived, w.read(path))
	check(os.Remove(path))
	equal(t, w.sync().NewEntries, 0)
	equal(t, w.feed()[0].ID, ids)

	s.Turns = []demo.Turn{turn("Rewritten", strings.Repeat("Much longer. ", 200))}
	must(s.Write(filepath.Dir(archived)))
	w.sync()
	equal(t, w.asks(), "Rewritten")

	check(os.Truncate(archived, 0))
	w.sync()
	check(os.Remove(archived))
	w.sync()
	equal(t, w.asks(), "Rewritten")
}

func TestAMovedCheckoutKeepsItsHistory(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, turn("Before the move", "Ok.", "src/a.go")))
	old := w.shop
	w.shop = filepath.Join(w.home, "code", "renamed")
	check(os.Rename(old, w.shop))
	w.save(w.session(codex, "s2", time.Minute, turn("After the move", "Ok.")))
	w.reimport()

	projects := must(projects.List(w.Env.Store(t.Context())))
	equal(
		t,
		[]any{len(projects), projects[0].Name, projects[0].Entries, w.feed()[1].Files},
		[]any{1, "renamed", 2, []string{"src/a.go"}},
	)
	inOrder(t, w.published(w.shop), "After the move", "Before the move")
	must(pipeline.RemoveBlock(t.Context(), w.Env, "renamed"))
	equal(t, w.git(w.shop, "status", "--porcelain", "--ignored"), "")
}

func TestFoldersOfOneNameAreSeparateUntilMerged(t *testing.T) {
	w := newWorld(t)
	other := w.session(codex, "s2", time.Minute, turn("There", "Ok.", "/etc/hosts"))
	other.Dir = w.repo(filepath.Join("client", "shop"))
	w.sync(w.session(claude, "s1", time.Hour, turn("Here", "Ok.")), other)
	equal(t, w.feed()[0].Files, []string{})
	if _, err := projects.Get(t.Context(), w.Env, "shop"); err == nil {
		t.Error("the name is ambiguous")
	}
	check(pipeline.MergeProjects(t.Context(), w.Env, other.Dir, w.shop))
	equal(t, must(projects.Get(t.Context(), w.Env, "shop")).Entries, 2)

	check(w.DeleteProject(t.Context(), "shop"))
	w.reimport()
	equal(t, len(must(projects.List(w.Env.Store(t.Context())))), 0)
	equal(t, w.git(w.shop, "status", "--porcelain", "--ignored"), "")
}

func TestDryRunChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.save(w.session(codex, "s1", time.Hour, turn("One", "Ok.")))
	preview := must(w.Sync(t.Context(), pipeline.Request{DryRun: true}))
	equal(t, w.asks()+w.git(w.shop, "status", "--porcelain", "--ignored"), "")
	actual := w.sync()
	equal(t, []any{preview.NewEntries, preview.Files}, []any{1, actual.Files})
	equal(t, len(w.sync().Files), 0)
}

func TestTroubleIsReportedAndTheRestCarriesOn(t *testing.T) {
	w := newWorld(t)
	gone := w.session(claude, "gone", time.Hour, turn("In a deleted project", "Ok."))
	gone.Dir = filepath.Join(w.home, "deleted")
	path := w.save(w.session(codex, "s1", time.Minute, turn("Fine", "Ok.")))
	w.write(path, w.read(path)+"{torn\n")
	w.write(filepath.Join(filepath.Dir(path), "new-format.jsonl"), `{"v":2}`+"\n")
	equal(t, w.sync(gone).Skipped, 1)
	equal(t, w.asks(), "Fine | In a deleted project")
	problems := string(must(json.Marshal(must(daemon.Doctor(t.Context(), w.Env)))))
	inOrder(t, problems, "project_missing", "not recognised", "1 malformed")
}

func TestABrokenConfigStopsTheSync(t *testing.T) {
	w := newWorld(t)
	w.save(w.session(codex, "s1", time.Hour, turn("Wombat", "Ok.")))
	w.write(w.Env.Path(state.ConfigFile), "{\n\"redact\": [\"(\"]\n}")
	_, err := w.Sync(t.Context(), pipeline.Request{})
	inOrder(t, err.Error(), "config.json", "line 2", "(")
	equal(t, must(daemon.Status(t.Context(), w.Env)).Problems[0].Code, "config")
	w.expectNowhere("wombat")
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "membridge.db")
	db := must(sql.Open("sqlite3", path))
	must(db.Exec("CREATE TABLE future (x); PRAGMA user_version = 999"))
	check(db.Close())
	before := must(os.ReadFile(path))
	_, err := engine.Open(engine.Options{Dir: dir})
	inOrder(t, err.Error(), "newer MemBridge")
	equal(t, slices.Equal(before, must(os.ReadFile(path))), true)
}

func TestPagesCoverTheFeedOnce(t *testing.T) {
	w := newWorld(t)
	for _, id := range []string{"a", "b", "c"} {
		s := w.session(claude, id, 0, turn("Add "+id, "Added "+id+".", id+".go"), turn("run the tests", "They pass."))
		s.Start = time.Now().Add(-time.Hour).Truncate(time.Hour)
		w.sync(s)
	}
	var paged []memory.Entry
	for query := (memory.FeedQuery{Limit: 2, Filter: memory.Filter{Person: "test user", Tool: claude, Project: "shop"}}); ; {
		page := must(recall.Feed(t.Context(), w.Env, query))
		if paged = append(paged, page.Entries...); page.Next == nil {
			break
		}
		query.After = *page.Next
	}
	equal(t, string(must(json.Marshal(paged))), string(must(json.Marshal(w.feed()))))
}
