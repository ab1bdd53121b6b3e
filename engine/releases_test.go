package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/pipeline"
)

const fixturePassphrase = "a fixture's passphrase"

func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	dirs := must(filepath.Glob(filepath.Join(must(filepath.Abs("testdata")), "releases", "*")))
	if len(dirs) == 0 {
		t.Fatal("no release is kept")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

// contents is all that a user can read from a store, as JSON values.
func (w *world) contents() (all map[string]any) {
	ctx := w.t.Context()
	var sessions []memory.Session
	seen := map[string]bool{}
	for _, entry := range must(recall.Feed(ctx, w.Env, memory.FeedQuery{Limit: -1})).Entries {
		if !seen[entry.Session] {
			seen[entry.Session] = true
			sessions = append(sessions, must(recall.Session(ctx, w.Env, entry.Session)))
		}
	}
	var titles []string
	for _, task := range w.allTasks() {
		titles = append(titles, task.Title)
	}
	notes := must(w.Notes().List(ctx, memory.NoteQuery{Status: "all"}))
	check(json.Unmarshal(must(json.Marshal(map[string]any{"sessions": sessions, "notes": notes,
		"audit": must(w.Notes().Audit(ctx, 0)), "settings": must(w.Settings(ctx)), "found": sessionsOf(w.search("coupon")),
		"tasks": titles, "teams": must(w.Team().Status(ctx)).Teams})), &all))
	return all
}

// holds fails unless all that was kept is still there. A later release may add fields.
func holds(t *testing.T, path string, got, kept any) {
	t.Helper()
	switch want := kept.(type) {
	case map[string]any:
		have, _ := got.(map[string]any)
		for key := range want {
			holds(t, path+"."+key, have[key], want[key])
		}
	case []any:
		if have, _ := got.([]any); len(have) != len(want) {
			t.Errorf("%s has %d items, and had %d", path, len(have), len(want))
		} else {
			for i := range want {
				holds(t, path+"[]", have[i], want[i])
			}
		}
	default:
		if got != kept {
			t.Errorf("%s is %v, and was %v", path, got, kept)
		}
	}
}

func TestEarlierReleasesOpenWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		var kept map[string]any
		check(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "contents.json"))), &kept))

		stored, state := newWorld(t), t.TempDir()
		check(os.CopyFS(state, os.DirFS(filepath.Join(dir, "store"))))
		check(stored.Close())
		stored.Engine = must(engine.Open(engine.Options{Dir: state}))
		holds(t, "store", stored.contents(), kept)
		check(stored.Team().LogOut(t.Context())) // its backend is long gone
		stored.sync(stored.session(claude, "forgotten", 0, turn("Price the zeppelin", "Priced.")))
		lacks(t, stored.asks(), "zeppelin")

		restored := newWorld(t)
		check(
			pipeline.Restore(t.Context(), restored.Env, bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "backup.age")))), pipeline.RestoreOptions{Passphrase: fixturePassphrase}),
		)
		holds(t, "backup", restored.contents(), kept)

		reader := newWorld(t)
		must(
			reader.Notes().
				Import(t.Context(), bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "bundle.json")))), memory.ImportOptions{Global: true}),
		)
		equal(t, reader.notes(), "Payments retry three times at most")

		mirror, folder := newWorld(t), t.TempDir()
		check(os.CopyFS(folder, os.DirFS(filepath.Join(dir, "folder"))))
		t.Setenv("MEMBRIDGE_KEY", fixturePassphrase)
		equal(t, must(mirror.SetFolder(t.Context(), folder)).Problems, nil)
		equal(t, len(must(mirror.Notes().List(t.Context(), memory.NoteQuery{}))), 2)
	})
}
