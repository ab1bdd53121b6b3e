package engine_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// tear zeroes some of a table's leaf pages, or with none named cuts off the file's last page, and opens what is left.
// It returns how many rows those pages held.
func (w *world) tear(table string, leaves ...int) (rows int) {
	const size = 4096
	path := filepath.Join(w.Dir(), "membridge.db")
	Check(w.Close())
	db := Must(sql.Open("sqlite3", path))
	var root int
	Check(db.QueryRow(`SELECT rootpage FROM sqlite_schema WHERE name = ?`, table).Scan(&root))
	Check(db.Close())
	data := []byte(ReadFile(path))
	page := func(n int) []byte { return data[(n-1)*size : n*size] }
	for _, leaf := range leaves {
		torn := page(root)
		if torn[0] == 5 { // an inner page, whose cells each begin with a child's number
			torn = page(int(binary.BigEndian.Uint32(torn[binary.BigEndian.Uint16(torn[12+2*leaf:]):])))
		}
		rows += int(binary.BigEndian.Uint16(torn[3:]))
		clear(torn)
	}
	if len(leaves) == 0 {
		data = data[:len(data)-size]
	}
	WriteFile(path, string(data))
	eng, damaged, err := engine.Salvage(w.T.Context(), engine.Options{Home: w.Home})
	Check(err)
	w.Engine = eng
	w.T.Cleanup(func() { eng.Close() })
	if !damaged {
		w.T.Fatal("the damage went unreported")
	}
	return rows
}

// withHistory has a note and 40 asks, which fill several pages. It returns their transcript.
func withHistory(t *testing.T) (*world, string) {
	w := newWorld(t)
	s := w.Session(Claude, "long", 9*time.Hour)
	for i := range 40 {
		s.Turns = append(s.Turns, Exchange(fmt.Sprintf("Build page%d %s", i, strings.Repeat("with care ", 40)), "Done."))
	}
	w.Import(s)
	w.Remember(memory.Rule, "Keep prices in cents")
	return w, w.SaveSession(s)
}

func (w *world) entryCount() int { return Must(daemon.Status(w.T.Context(), w.Env)).Entries }

func TestRecoveryKeepsEveryReadableRowAndCountsTheRest(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"nothing", "transcript", "snapshot"} {
		t.Run(source, func(t *testing.T) {
			w, transcript := withHistory(t)
			if source == "snapshot" {
				w.snapshot()
			}
			if source != "transcript" {
				Check(os.Remove(transcript))
			}
			w.Remember(memory.Decision, "Ship the zebra feed on Fridays")
			lost := w.tear("entries", 1, 3)
			if source != "nothing" {
				lost = 0
			}
			Same(t, Must(w.Recover(t.Context())), pipeline.Recovery{LostEntries: lost, Torn: []string{"entries"}})
			Same(t, w.entryCount(), 40-lost)
			Same(t, w.NoteTexts(), "Ship the zebra feed on Fridays | Keep prices in cents")
			InOrder(t, fmt.Sprint(w.SearchFor("page39")), "page39")
			InOrder(t, fmt.Sprint(w.SearchFor("zebra")), "Fridays")
		})
	}
}

func TestAsksOutlastTheRowsThatTheyBelongTo(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"projects", "sessions", "tasks", "meta", "checkouts", "sqlite_sequence"} {
		t.Run(table, func(t *testing.T) {
			w, transcript := withHistory(t)
			Check(os.Remove(transcript))
			w.tear(table, 0)
			Same(t, Must(w.Recover(t.Context())), pipeline.Recovery{Torn: []string{table}})
			Same(t, []any{w.entryCount(), w.NoteTexts()}, []any{40, "Keep prices in cents"})
		})
	}
}

func TestRecoveryCountsLostNotes(t *testing.T) {
	t.Parallel()
	w, _ := withHistory(t)
	w.tear("notes", 0)
	Same(t, Must(w.Recover(t.Context())), pipeline.Recovery{LostNotes: 1, Torn: []string{"notes"}})
}

func TestADatabaseThatWasCutShortKeepsItsNotes(t *testing.T) {
	t.Parallel()
	w, _ := withHistory(t)
	w.tear("notes")
	Must(w.Recover(t.Context()))
	Same(t, w.NoteTexts(), "Keep prices in cents")
}

func (w *world) restoreFile(path string) {
	Check(pipeline.Restore(w.T.Context(), w.Env, strings.NewReader(ReadFile(path)), pipeline.RestoreOptions{BringBack: true}))
}

func TestABackupOverADamagedStoreSetsItsNotesAside(t *testing.T) {
	t.Parallel()
	w, _ := withHistory(t)
	restore := w.backUp()
	w.Remember(memory.Decision, "Ship on Fridays")
	w.tear("entries", 1)
	restore()
	Same(t, w.NoteTexts(), "Keep prices in cents")
	w.restoreFile(filepath.Join(w.Dir(), "membridge.db.before-restore.bak"))
	InOrder(t, w.NoteTexts(), "Ship on Fridays")
}

func TestWhatARestoreReplacedLosesOnlyWhatIsErased(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	regret := w.Session(Claude, "regret", 2*time.Hour, Exchange("Price the zebra feed", "Done."))
	w.Import(regret)
	restore := w.backUp()
	regret.Turns = append(regret.Turns, Exchange("Price the giraffe feed", "Done."))
	other := w.Session(Claude, "other", time.Hour, Exchange("Count the okapis", "Done."))
	other.Dir = w.Repo("zoo")
	w.Import(regret, other)
	Check(os.Remove(w.SaveSession(regret)))
	Must(w.Notes().Add(t.Context(), memory.NoteInput{Project: other.Dir, Kind: memory.Rule, Text: "Feed the okapis first"}))
	w.Remember(memory.Rule, "Keep prices in cents")
	restore()
	restore()
	w.Import()
	Check(w.Forget(t.Context(), "regret"))
	Check(w.DeleteProject(t.Context(), other.Dir))
	for _, word := range []string{"zebra", "giraffe", "okapi"} {
		w.ExpectNowhere(word)
	}
	earlier := Must(filepath.Glob(filepath.Join(w.Dir(), "membridge.db.before-restore-*")))
	Same(t, len(earlier), 1)
	w.restoreFile(earlier[0])
	Same(t, w.NoteTexts(), "Keep prices in cents")
}

func TestAnErasureFindsWhatKilledProcessesLeft(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "a", time.Hour, Exchange("Price the zebra feed", "Done.")))
	env := Must(state.Open(state.Options{Home: w.Home}, time.Second))
	defer env.Close()
	// A copy of a folder in use is what a kill leaves: the same files, and no lock.
	var part string
	Check(env.WriteCopy(filepath.Join(w.Shop, "mine.backup"), func(temp *os.File) error {
		part = temp.Name()
		return os.CopyFS(env.Path("scratch-killed"), os.DirFS(env.Glob("scratch-*")[0]))
	}))
	for _, path := range []string{part, env.Path("scratch-killed", "membridge.db"), env.Path("dry-run", "membridge.db")} {
		WriteFile(path, "zebra")
	}
	Check(env.InScratch(func(inUse string) error {
		Check(w.Forget(t.Context(), "a"))
		Same(t, env.Glob("scratch-*"), []string{inUse})
		return nil
	}))
	w.ExpectNowhere("zebra")
}

func TestARestoreKeepsAConfirmedPattern(t *testing.T) {
	t.Parallel()
	const pattern = `page\d+`
	w, _ := withHistory(t)
	restore := w.backUp()
	w.Set("redactExtra", []string{pattern})
	Same(t, len(Must(pipeline.HeldPatterns(t.Context(), w.Env))), 1)
	Check(pipeline.ConfirmPattern(t.Context(), w.Env, pattern))
	restore()
	w.ExpectNowhere("page17")
	w.recoverFrom(damages["emptied"])
	w.ExpectNowhere("page17")
}

func TestANewComputerKeepsThePassphraseOfItsBackup(t *testing.T) {
	t.Parallel()
	var backup, next bytes.Buffer
	old := newWorld(t)
	Check(old.SetEncryption(t.Context(), true, "correct horse"))
	Check(pipeline.Backup(t.Context(), old.Env, &backup))
	w := newWorld(t)
	Check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: "correct horse"}))
	Check(pipeline.Backup(t.Context(), w.Env, &next))
	InOrder(t, next.String(), "age-encryption")
	Check(pipeline.Restore(t.Context(), newWorld(t).Env, &next, pipeline.RestoreOptions{Passphrase: "correct horse"}))
}

func TestRecoveryKeepsTheHistoryOfAnExcludedProject(t *testing.T) {
	t.Parallel()
	w, _ := withHistory(t)
	w.Set("exclude", []string{w.Shop})
	w.Import()
	w.tear("tasks", 0)
	Must(w.Recover(t.Context()))
	w.Set("exclude", []string{})
	w.Import()
	Same(t, w.entryCount(), 40)
}

func TestARowWhoseEndWasZeroedDoesNotStopRecovery(t *testing.T) {
	t.Parallel()
	w, _ := withHistory(t)
	db := Must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	Must(db.Exec(`UPDATE conversations SET detail = substr(detail, 1, 9) || char(0, 0, 0) WHERE entry = 7`))
	Check(db.Close())
	w.tear("tasks", 0)
	Same(t, Must(w.Recover(t.Context())), pipeline.Recovery{Torn: []string{"conversations", "tasks"}})
	Same(t, w.entryCount(), 40)
}
