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
)

// tear zeroes some of a table's leaf pages, or with none named cuts off the file's last page, and opens what is left.
// It returns how many rows those pages held.
func (w *world) tear(table string, leaves ...int) (rows int) {
	const size = 4096
	path := filepath.Join(w.Dir(), "membridge.db")
	check(w.Close())
	db := must(sql.Open("sqlite3", path))
	var root int
	check(db.QueryRow(`SELECT rootpage FROM sqlite_schema WHERE name = ?`, table).Scan(&root))
	check(db.Close())
	data := []byte(w.read(path))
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
	w.write(path, string(data))
	eng, damaged, err := engine.Salvage(w.t.Context(), engine.Options{})
	check(err)
	w.Engine = eng
	w.t.Cleanup(func() { eng.Close() })
	if !damaged {
		w.t.Fatal("the damage went unreported")
	}
	return rows
}

// withHistory has a note and 40 asks, which fill several pages. It returns their transcript.
func withHistory(t *testing.T) (*world, string) {
	w := newWorld(t)
	s := w.session(claude, "long", 9*time.Hour)
	for i := range 40 {
		s.Turns = append(s.Turns, turn(fmt.Sprintf("Build page%d %s", i, strings.Repeat("with care ", 40)), "Done."))
	}
	w.sync(s)
	w.note(memory.Rule, "Keep prices in cents")
	return w, w.save(s)
}

func (w *world) entryCount() int { return must(daemon.Status(w.t.Context(), w.Env)).Entries }

func TestRecoveryKeepsEveryReadableRowAndCountsTheRest(t *testing.T) {
	for _, source := range []string{"nothing", "transcript", "snapshot"} {
		t.Run(source, func(t *testing.T) {
			w, transcript := withHistory(t)
			if source == "snapshot" {
				w.snapshot()
			}
			if source != "transcript" {
				check(os.Remove(transcript))
			}
			w.note(memory.Decision, "Ship the zebra feed on Fridays")
			lost := w.tear("entries", 1, 3)
			if source != "nothing" {
				lost = 0
			}
			equal(t, must(w.Recover(t.Context())), pipeline.Recovery{LostEntries: lost, Torn: []string{"entries"}})
			equal(t, w.entryCount(), 40-lost)
			equal(t, w.notes(), "Ship the zebra feed on Fridays | Keep prices in cents")
			inOrder(t, fmt.Sprint(w.search("page39")), "page39")
			inOrder(t, fmt.Sprint(w.search("zebra")), "Fridays")
		})
	}
}

func TestAsksOutlastTheRowsThatTheyBelongTo(t *testing.T) {
	for _, table := range []string{"projects", "sessions", "tasks", "meta", "checkouts", "sqlite_sequence"} {
		t.Run(table, func(t *testing.T) {
			w, transcript := withHistory(t)
			check(os.Remove(transcript))
			w.tear(table, 0)
			equal(t, must(w.Recover(t.Context())), pipeline.Recovery{Torn: []string{table}})
			equal(t, []any{w.entryCount(), w.notes()}, []any{40, "Keep prices in cents"})
		})
	}
}

func TestRecoveryCountsLostNotes(t *testing.T) {
	w, _ := withHistory(t)
	w.tear("notes", 0)
	equal(t, must(w.Recover(t.Context())), pipeline.Recovery{LostNotes: 1, Torn: []string{"notes"}})
}

func TestADatabaseThatWasCutShortKeepsItsNotes(t *testing.T) {
	w, _ := withHistory(t)
	w.tear("notes")
	must(w.Recover(t.Context()))
	equal(t, w.notes(), "Keep prices in cents")
}

func (w *world) restoreFile(path string) {
	check(pipeline.Restore(w.t.Context(), w.Env, strings.NewReader(w.read(path)), pipeline.RestoreOptions{BringBack: true}))
}

func TestABackupOverADamagedStoreSetsItsNotesAside(t *testing.T) {
	w, _ := withHistory(t)
	restore := w.backUp()
	w.note(memory.Decision, "Ship on Fridays")
	w.tear("entries", 1)
	restore()
	equal(t, w.notes(), "Keep prices in cents")
	w.restoreFile(filepath.Join(w.Dir(), "membridge.db.before-restore.bak"))
	inOrder(t, w.notes(), "Ship on Fridays")
}

func TestWhatARestoreReplacedLosesOnlyWhatIsErased(t *testing.T) {
	w := newWorld(t)
	regret := w.session(claude, "regret", 2*time.Hour, turn("Price the zebra feed", "Done."))
	w.sync(regret)
	restore := w.backUp()
	regret.Turns = append(regret.Turns, turn("Price the giraffe feed", "Done."))
	other := w.session(claude, "other", time.Hour, turn("Count the okapis", "Done."))
	other.Dir = w.repo("zoo")
	w.sync(regret, other)
	check(os.Remove(w.save(regret)))
	must(w.Notes().Add(t.Context(), memory.NoteInput{Project: other.Dir, Kind: memory.Rule, Text: "Feed the okapis first"}))
	w.note(memory.Rule, "Keep prices in cents")
	restore()
	restore()
	w.sync()
	check(w.Forget(t.Context(), "regret"))
	check(w.DeleteProject(t.Context(), other.Dir))
	for _, word := range []string{"zebra", "giraffe", "okapi"} {
		w.expectNowhere(word)
	}
	earlier := must(filepath.Glob(filepath.Join(w.Dir(), "membridge.db.before-restore-*")))
	equal(t, len(earlier), 1)
	w.restoreFile(earlier[0])
	equal(t, w.notes(), "Keep prices in cents")
}

func TestAnErasureFindsWhatKilledProcessesLeft(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "a", time.Hour, turn("Price the zebra feed", "Done.")))
	env := must(state.Open(state.Options{}, time.Second))
	defer env.Close()
	// A copy of a folder in use is what a kill leaves: the same files, and no lock.
	var part string
	check(env.WriteCopy(filepath.Join(w.shop, "mine.backup"), func(temp *os.File) error {
		part = temp.Name()
		return os.CopyFS(env.Path("scratch-killed"), os.DirFS(env.Glob("scratch-*")[0]))
	}))
	for _, path := range []string{part, env.Path("scratch-killed", "membridge.db"), env.Path("dry-run", "membridge.db")} {
		w.write(path, "zebra")
	}
	check(env.InScratch(func(inUse string) error {
		check(w.Forget(t.Context(), "a"))
		equal(t, env.Glob("scratch-*"), []string{inUse})
		return nil
	}))
	w.expectNowhere("zebra")
}

func TestARestoreKeepsAConfirmedPattern(t *testing.T) {
	const pattern = `page\d+`
	w, _ := withHistory(t)
	restore := w.backUp()
	w.set("redactExtra", []string{pattern})
	equal(t, len(must(pipeline.HeldPatterns(t.Context(), w.Env))), 1)
	check(pipeline.ConfirmPattern(t.Context(), w.Env, pattern))
	restore()
	w.expectNowhere("page17")
	w.recoverFrom(damages["emptied"])
	w.expectNowhere("page17")
}

func TestANewComputerKeepsThePassphraseOfItsBackup(t *testing.T) {
	var backup, next bytes.Buffer
	old := newWorld(t)
	check(old.SetEncryption(t.Context(), true, "correct horse"))
	check(pipeline.Backup(t.Context(), old.Env, &backup))
	w := newWorld(t)
	check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: "correct horse"}))
	check(pipeline.Backup(t.Context(), w.Env, &next))
	inOrder(t, next.String(), "age-encryption")
	check(pipeline.Restore(t.Context(), newWorld(t).Env, &next, pipeline.RestoreOptions{Passphrase: "correct horse"}))
}

func TestRecoveryKeepsTheHistoryOfAnExcludedProject(t *testing.T) {
	w, _ := withHistory(t)
	w.set("exclude", []string{w.shop})
	w.sync()
	w.tear("tasks", 0)
	must(w.Recover(t.Context()))
	w.set("exclude", []string{})
	w.sync()
	equal(t, w.entryCount(), 40)
}

func TestARowWhoseEndWasZeroedDoesNotStopRecovery(t *testing.T) {
	w, _ := withHistory(t)
	db := must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	must(db.Exec(`UPDATE conversations SET detail = substr(detail, 1, 9) || char(0, 0, 0) WHERE entry = 7`))
	check(db.Close())
	w.tear("tasks", 0)
	equal(t, must(w.Recover(t.Context())), pipeline.Recovery{Torn: []string{"conversations", "tasks"}})
	equal(t, w.entryCount(), 40)
}
