package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

func (w *world) snapshot() {
	env := must(state.Open(state.Options{}, time.Second))
	defer env.Close()
	check(pipeline.SnapshotDaily(w.t.Context(), env))
}

// recoverFrom damages the database, and recovers as `membridge restore` does.
func (w *world) recoverFrom(damage func(data []byte) []byte) {
	path := filepath.Join(w.Dir(), "membridge.db")
	check(w.Close())
	w.write(path, string(damage([]byte(w.read(path)))))
	eng, damaged, err := engine.Salvage(w.t.Context(), engine.Options{})
	check(err)
	w.Engine = eng
	w.t.Cleanup(func() { eng.Close() })
	if !damaged || !strings.Contains(string(must(json.Marshal(must(daemon.Doctor(w.t.Context(), w.Env))))), "membridge restore") {
		w.t.Fatal("the damage went unreported")
	}
	check(pipeline.Restore(w.t.Context(), w.Env, nil, pipeline.RestoreOptions{}))
	w.sync()
}

var damages = map[string]func([]byte) []byte{
	"emptied": func([]byte) []byte { return nil },
	"header":  func(data []byte) []byte { return append(bytes.Repeat([]byte("x"), 200), data[200:]...) },
	"middle": func(data []byte) []byte {
		clear(data[len(data)/2:])
		return data
	},
}

func TestADamagedDatabaseIsRecovered(t *testing.T) {
	for name, damage := range damages {
		for _, hasSnapshot := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(t)
				old := w.session(claude, "old", 9*time.Hour, turn("Outlived its transcript", "Done."))
				w.sync(old, w.session(claude, "regret", 8*time.Hour, turn("Regretted", "Done.")))
				check(os.Remove(w.save(old)))
				want := "Newer"
				if hasSnapshot {
					w.snapshot()
				}
				// The first half of the file holds the entries.
				if hasSnapshot || name == "middle" {
					want += " | Outlived its transcript"
				}
				check(w.Forget(t.Context(), "regret"))
				w.sync(w.session(codex, "new", time.Hour, turn("Newer", "Done.")))
				check(w.PauseProject(t.Context(), w.shop))
				w.save(w.session(claude, "paused", -time.Second, turn("While paused", "Done.")))

				w.recoverFrom(damage)
				equal(t, w.asks(), want)
				equal(t, must(projects.Get(t.Context(), w.Env, w.shop)).Paused, true)
				aside := filepath.Join(w.Dir(), "membridge.db.damaged.bak")
				must(os.Stat(aside))
				check(w.Forget(t.Context(), "new"))
				_, err := os.Stat(aside)
				equal(t, os.IsNotExist(err), true)
				if hasSnapshot {
					check(pipeline.Restore(t.Context(), w.Env, nil, pipeline.RestoreOptions{BringBack: true}))
					equal(t, w.asks(), "Outlived its transcript")
				}
			})
		}
	}
}

func TestAnEmptiedDatabaseDoesNotStartAfresh(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "a", time.Hour, turn("Work", "Done.")))
	check(w.Close())
	w.write(filepath.Join(w.Dir(), "membridge.db"), "")
	_, err := engine.Open(engine.Options{})
	inOrder(t, engine.Explain(err).Error(), "damaged", "membridge restore")
}

func TestRestoreKeepsTheStricter(t *testing.T) {
	w := newWorld(t)
	other := w.session(claude, "b", time.Hour, turn("Other work", "Done."))
	other.Dir = w.repo("other")
	w.sync(w.session(claude, "a", 2*time.Hour, turn("Launch project falcon", "Launched falcon.")), other)
	path := filepath.Join(w.home, "mine.backup")
	check(pipeline.BackupTo(t.Context(), w.Env, path))
	check(pipeline.BackupTo(t.Context(), w.Env, path))
	equal(t, must(pipeline.DataStatus(t.Context(), w.Env)).Backups[0].Path, path)
	w.set("redactExtra", []string{"falcon"})
	w.set("exclude", []string{"~/secret"})
	check(w.SetEncryption(t.Context(), true, "correct horse"))
	check(w.DeleteProject(t.Context(), other.Dir))

	check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(w.read(path)), pipeline.RestoreOptions{Passphrase: ""}))
	equal(t, w.asks(), "Launch project [redacted]")
	lacks(t, w.published(w.shop), "falcon")
	inOrder(t, w.read(w.Dir(), "config.json"), "~/secret")
	equal(t, []any{must(pipeline.DataStatus(t.Context(), w.Env)).Encrypted, len(must(projects.List(w.Env.Store(t.Context()))))}, []any{true, 1})

	check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(w.read(path)), pipeline.RestoreOptions{BringBack: true}))
	equal(t, w.asks(), "Other work | Launch project [redacted]")
	check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(w.read(w.Dir(), "membridge.db.before-restore.bak")), pipeline.RestoreOptions{Passphrase: ""}))
	equal(t, w.asks(), "Launch project [redacted]")

	thesis := filepath.Join(w.home, "thesis.txt")
	w.write(thesis, "Chapter one")
	inOrder(t, pipeline.BackupTo(t.Context(), w.Env, thesis).Error(), "give another name")
	equal(t, w.read(thesis), "Chapter one")
}

func TestADamagedTranscriptRemovesNothing(t *testing.T) {
	for _, tool := range []string{claude, codex} {
		w := newWorld(t)
		s := w.session(
			tool,
			"a",
			time.Hour,
			turn("First", "Did the first."),
			turn("Second", "Did the second."),
			turn("Third", "Did the third."),
		)
		w.sync(s)
		path := w.save(s)
		whole := w.read(path)
		for cut := 100; cut < len(whole); cut += len(whole) / 9 {
			hole := min(len(whole)/4, len(whole)-cut)
			for _, text := range []string{
				whole[:cut] + strings.Repeat("\x00", len(whole)-cut),
				whole[:cut] + strings.Repeat("\x00", hole) + whole[cut+hole:],
				whole[:cut],
			} {
				w.write(path, text)
				w.sync()
				told := ""
				for _, entry := range w.feed() {
					told += entry.Ask + ": " + entry.Did + " "
				}
				inOrder(t, told, "Third: Did the third. ", "Second: Did the second. ", "First: Did the first. ")
				w.sync(s)
			}
		}
	}
}

func TestATurnAppendedToATornLineIsKept(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "a", time.Hour, turn("First", "Did the first."))
	before := w.read(w.save(s))
	s.Turns = append(s.Turns, turn("Second", "Did the second."))
	path := w.save(s)
	w.write(path, before+`{"type":"assistant","message":{"content":[{"type":"text","text":"cut sh`+w.read(path)[len(before):])
	w.sync()
	equal(t, []string{w.asks(), w.feed()[1].Did}, []string{"Second | First", "Did the first."})
}

func TestALongUnspacedAskKeepsItsStart(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "a", time.Hour, turn(`{"orders":[`+strings.Repeat(`{"id":1},`, 20_000), "Parsed it.")))
	inOrder(t, w.asks(), `{"orders":[{"id":1}`)
}

func TestNoBranchNameStaysInAReadPosition(t *testing.T) {
	w := newWorld(t)
	s := w.session(codex, "a", time.Hour, turn("One", "Done."), demo.Turn{Ask: "Two", State: memory.Working})
	s.Branch = "falcon-launch"
	w.sync(s)
	w.set("redactExtra", []string{"falcon"})
	s.Turns = append(s.Turns, turn("Three", "Done."))
	w.sync(s)
	w.expectNowhere("falcon")
}
