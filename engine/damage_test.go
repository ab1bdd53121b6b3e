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
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func (w *world) snapshot() {
	env := Must(state.Open(state.Options{Home: w.Home}, time.Second))
	defer env.Close()
	Check(pipeline.SnapshotDaily(w.T.Context(), env))
}

// recoverFrom damages the database, and recovers as `membridge restore` does.
func (w *world) recoverFrom(damage func(data []byte) []byte) {
	path := filepath.Join(w.Dir(), "membridge.db")
	Check(w.Close())
	WriteFile(path, string(damage([]byte(ReadFile(path)))))
	eng, damaged, err := engine.Salvage(w.T.Context(), engine.Options{Home: w.Home})
	Check(err)
	w.Engine = eng
	w.T.Cleanup(func() { eng.Close() })
	if !damaged || !strings.Contains(string(Must(json.Marshal(Must(daemon.Doctor(w.T.Context(), w.Env))))), "membridge restore") {
		w.T.Fatal("the damage went unreported")
	}
	Check(pipeline.Restore(w.T.Context(), w.Env, nil, pipeline.RestoreOptions{}))
	w.Import()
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
	t.Parallel()
	for name, damage := range damages {
		for _, hasSnapshot := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(t)
				old := w.Session(Claude, "old", 9*time.Hour, Exchange("Outlived its transcript", "Done."))
				w.Import(old, w.Session(Claude, "regret", 8*time.Hour, Exchange("Regretted", "Done.")))
				Check(os.Remove(w.SaveSession(old)))
				want := "Newer"
				if hasSnapshot {
					w.snapshot()
				}
				// The first half of the file holds the entries.
				if hasSnapshot || name == "middle" {
					want += " | Outlived its transcript"
				}
				Check(w.Forget(t.Context(), "regret"))
				w.Import(w.Session(Codex, "new", time.Hour, Exchange("Newer", "Done.")))
				Check(w.PauseProject(t.Context(), w.Shop))
				w.SaveSession(w.Session(Claude, "paused", -time.Second, Exchange("While paused", "Done.")))

				w.recoverFrom(damage)
				Same(t, w.Asks(), want)
				Same(t, Must(projects.Get(t.Context(), w.Env, w.Shop)).Paused, true)
				aside := filepath.Join(w.Dir(), "membridge.db.damaged.bak")
				Must(os.Stat(aside))
				Check(w.Forget(t.Context(), "new"))
				_, err := os.Stat(aside)
				Same(t, os.IsNotExist(err), true)
				if hasSnapshot {
					Check(pipeline.Restore(t.Context(), w.Env, nil, pipeline.RestoreOptions{BringBack: true}))
					Same(t, w.Asks(), "Outlived its transcript")
				}
			})
		}
	}
}

func TestAnEmptiedDatabaseDoesNotStartAfresh(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "a", time.Hour, Exchange("Work", "Done.")))
	Check(w.Close())
	WriteFile(filepath.Join(w.Dir(), "membridge.db"), "")
	_, err := engine.Open(engine.Options{Home: w.Home})
	InOrder(t, engine.Explain(err).Error(), "damaged", "membridge restore")
}

func TestRestoreKeepsTheStricter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	other := w.Session(Claude, "b", time.Hour, Exchange("Other work", "Done."))
	other.Dir = w.Repo("other")
	w.Import(w.Session(Claude, "a", 2*time.Hour, Exchange("Launch project falcon", "Launched falcon.")), other)
	path := filepath.Join(w.Home, "mine.backup")
	Check(pipeline.BackupTo(t.Context(), w.Env, path))
	Check(pipeline.BackupTo(t.Context(), w.Env, path))
	Same(t, Must(pipeline.DataStatus(t.Context(), w.Env)).Backups[0].Path, path)
	w.Set("redactExtra", []string{"falcon"})
	w.Set("exclude", []string{"~/secret"})
	Check(w.SetEncryption(t.Context(), true, "correct horse"))
	Check(w.DeleteProject(t.Context(), other.Dir))

	Check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(ReadFile(path)), pipeline.RestoreOptions{Passphrase: ""}))
	Same(t, w.Asks(), "Launch project [redacted]")
	Lacks(t, w.Published(w.Shop), "falcon")
	InOrder(t, ReadFile(w.Dir(), "config.json"), "~/secret")
	Same(t, []any{Must(pipeline.DataStatus(t.Context(), w.Env)).Encrypted, len(Must(projects.List(w.Home, w.Env.Store(t.Context()))))}, []any{true, 1})

	Check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(ReadFile(path)), pipeline.RestoreOptions{BringBack: true}))
	Same(t, w.Asks(), "Other work | Launch project [redacted]")
	Check(pipeline.Restore(t.Context(), w.Env, strings.NewReader(ReadFile(w.Dir(), "membridge.db.before-restore.bak")), pipeline.RestoreOptions{Passphrase: ""}))
	Same(t, w.Asks(), "Launch project [redacted]")

	thesis := filepath.Join(w.Home, "thesis.txt")
	WriteFile(thesis, "Chapter one")
	InOrder(t, pipeline.BackupTo(t.Context(), w.Env, thesis).Error(), "give another name")
	Same(t, ReadFile(thesis), "Chapter one")
}

func TestADamagedTranscriptRemovesNothing(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{Claude, Codex} {
		w := newWorld(t)
		s := w.Session(
			tool,
			"a",
			time.Hour,
			Exchange("First", "Did the first."),
			Exchange("Second", "Did the second."),
			Exchange("Third", "Did the third."),
		)
		w.Import(s)
		path := w.SaveSession(s)
		whole := ReadFile(path)
		for cut := 100; cut < len(whole); cut += len(whole) / 9 {
			hole := min(len(whole)/4, len(whole)-cut)
			for _, text := range []string{
				whole[:cut] + strings.Repeat("\x00", len(whole)-cut),
				whole[:cut] + strings.Repeat("\x00", hole) + whole[cut+hole:],
				whole[:cut],
			} {
				WriteFile(path, text)
				w.Import()
				told := ""
				for _, entry := range w.Entries() {
					told += entry.Ask + ": " + entry.Did + " "
				}
				InOrder(t, told, "Third: Did the third. ", "Second: Did the second. ", "First: Did the first. ")
				w.Import(s)
			}
		}
	}
}

func TestATurnAppendedToATornLineIsKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Claude, "a", time.Hour, Exchange("First", "Did the first."))
	before := ReadFile(w.SaveSession(s))
	s.Turns = append(s.Turns, Exchange("Second", "Did the second."))
	path := w.SaveSession(s)
	WriteFile(path, before+`{"type":"assistant","message":{"content":[{"type":"text","text":"cut sh`+ReadFile(path)[len(before):])
	w.Import()
	Same(t, []string{w.Asks(), w.Entries()[1].Did}, []string{"Second | First", "Did the first."})
}

func TestALongUnspacedAskKeepsItsStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "a", time.Hour, Exchange(`{"orders":[`+strings.Repeat(`{"id":1},`, 20_000), "Parsed it.")))
	InOrder(t, w.Asks(), `{"orders":[{"id":1}`)
}

func TestNoBranchNameStaysInAReadPosition(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Codex, "a", time.Hour, Exchange("One", "Done."), demo.Turn{Ask: "Two", State: memory.Working})
	s.Branch = "falcon-launch"
	w.Import(s)
	w.Set("redactExtra", []string{"falcon"})
	s.Turns = append(s.Turns, Exchange("Three", "Done."))
	w.Import(s)
	w.ExpectNowhere("falcon")
}
