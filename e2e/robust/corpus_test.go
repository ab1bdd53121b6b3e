//go:build e2e

// Package robust checks the built CLI against generated history, crashes and hostile disks.
package robust

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"membridge/e2e/rig"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withCorpus returns a world whose home holds generated history, and the path of its truth.json.
func withCorpus(t *testing.T, megabytes string) (*rig.World, string) {
	w, dir := rig.New(t, nil), filepath.Join(t.TempDir(), "corpus")
	generate := w.Command(rig.Source("scripts/bench/make-corpus"), dir, "--mb", megabytes, "--projects", "5", "--now",
		time.Now().UTC().Format(time.RFC3339))
	generate.Env = nil // Python may come from a version manager in the real home
	w.Output(generate)
	w.Home = filepath.Join(dir, "home")
	return w, filepath.Join(dir, "truth.json")
}

func TestACorpusReadsAsItsTruthSays(t *testing.T) {
	w, truthFile := withCorpus(t, "40")
	var truth struct {
		Asks     int
		Planted  []struct{ Phrase, Session string }
		Projects map[string]struct {
			Path           string
			Sessions, Asks map[string]int
			EditedFiles    map[string][]string `json:"edited_files"`
		}
	}
	data, err := os.ReadFile(truthFile)
	check(t, err)
	check(t, json.Unmarshal(data, &truth))
	w.Membridge("sync")
	var feed struct {
		Entries []struct {
			rig.Entry
			Project string
		}
	}
	check(t, json.Unmarshal([]byte(w.Membridge("feed", "--all", "--all-projects", "--json")), &feed))
	if len(feed.Entries) != truth.Asks || len(truth.Planted) == 0 {
		t.Fatalf("%d entries for %d asks, and %d planted phrases", len(feed.Entries), truth.Asks, len(truth.Planted))
	}
	for name, project := range truth.Projects {
		for tool, id := range map[string]string{"claude": "claude-code", "codex": "codex"} {
			asks, sessions, files := 0, map[string]bool{}, map[string]bool{}
			for _, entry := range feed.Entries {
				if entry.Project == project.Path && entry.Tool == id {
					asks, sessions[entry.Session] = asks+1, true
					for _, file := range entry.Files {
						files[file] = true
					}
				}
			}
			edited := slices.Sorted(maps.Keys(files))
			if asks != project.Asks[tool] || len(sessions) != project.Sessions[tool] ||
				!slices.Equal(edited, project.EditedFiles[tool]) {
				t.Errorf("%s in %s: %d asks, %d sessions, files %v; want %+v",
					tool, name, asks, len(sessions), edited, project)
			}
		}
	}
	for _, planted := range truth.Planted {
		var found struct{ Results []struct{ Session string } }
		check(t, json.Unmarshal([]byte(w.Membridge("search", "--all-projects", "--json", planted.Phrase)), &found))
		if len(found.Results) == 0 || found.Results[0].Session != planted.Session {
			t.Errorf("%q should find %s first, not %v", planted.Phrase, planted.Session, found.Results)
		}
	}
}

func TestAKilledImportEndsInTheSameFeed(t *testing.T) {
	w, _ := withCorpus(t, "30")
	feed := func() string { // less the project ids, which are random
		var feed struct{ Entries []map[string]any }
		check(t, json.Unmarshal([]byte(w.Membridge("feed", "--all", "--all-projects", "--json")), &feed))
		for _, entry := range feed.Entries {
			delete(entry, "projectId")
		}
		data, _ := json.Marshal(feed)
		return string(data)
	}
	start := time.Now()
	w.Membridge("sync")
	whole, undisturbed := time.Since(start), feed()

	random, killed := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 4 {
		check(t, os.RemoveAll(w.Path("~/.membridge")))
		for range 4 {
			sync := w.Command(rig.Source("build/bin/membridge"), "sync")
			check(t, sync.Start())
			time.Sleep(time.Duration(random.Float64() * float64(whole) * float64(round+1) / 4))
			_ = sync.Process.Kill()
			if sync.Wait() != nil {
				killed++
			}
		}
		w.Membridge("sync")
		if feed() != undisturbed {
			t.Fatalf("the feed differs after round %d", round)
		}
		w.Membridge("doctor")
	}
	if killed == 0 {
		t.Error("every sync ended before it could be killed")
	}
}
