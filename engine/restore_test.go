package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// backUp makes a backup, and returns the function that restores it.
func (w *world) backUp() (restore func()) {
	var backup bytes.Buffer
	Check(pipeline.Backup(w.T.Context(), w.Env, &backup))
	return func() {
		Check(pipeline.Restore(w.T.Context(), w.Env, bytes.NewReader(backup.Bytes()), pipeline.RestoreOptions{Passphrase: ""}))
	}
}

// mergedSinceBackup merges the shop into another project, after a backup that has them apart.
func mergedSinceBackup(t *testing.T) (w *world, restore func()) {
	w = newWorld(t)
	api := w.Repo("api")
	Must(w.AddProject(t.Context(), w.Shop))
	Must(w.AddProject(t.Context(), api))
	restore = w.backUp()
	Check(pipeline.MergeProjects(t.Context(), w.Env, w.Shop, api))
	return w, restore
}

func TestARestoreThatUndoesAMergeKeepsItsPauseAndBlock(t *testing.T) {
	t.Parallel()
	w, restore := mergedSinceBackup(t)
	Must(pipeline.RemoveBlock(t.Context(), w.Env, w.Shop))
	Check(w.PauseProject(t.Context(), w.Shop))
	restore()
	shop := Must(projects.Get(t.Context(), w.Env, w.Shop))
	Same(t, shop.Name, "shop")
	Same(t, shop.Paused, true)
	Same(t, shop.BlockOff, true)
}

func TestARestoreThatUndoesAMergeOpensNoPastPause(t *testing.T) {
	t.Parallel()
	w, restore := mergedSinceBackup(t)
	w.DuringPause(func() { w.AskAt(time.Now(), "Price the zebra feed") })
	restore()
	w.Import()
	w.ExpectNowhere("zebra")
}

func TestPausesThatNoSyncHasSeenOutlastDamage(t *testing.T) {
	marker := func(w *world) string { return filepath.Join(w.Shop, ".membridge-off") }
	for name, pause := range map[string]func(w *world){
		"all": func(w *world) { Check(pipeline.PauseAll(w.T.Context(), w.Env, true)) },
		"marker": func(w *world) {
			WriteFile(marker(w), "")
			w.Prompt(w.SessionIn(w.Shop, "clock"), "Hello")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.WorkIn(w.Repo("api"))
			pause(w)
			w.AskAt(time.Now(), "Price the giraffe feed")
			time.Sleep(50 * time.Millisecond) // file times trail the clock
			Check(os.RemoveAll(marker(w)))
			w.recoverFrom(damages["emptied"])
			w.ExpectNowhere("giraffe")
		})
	}
}

func TestANewPatternReachesTheStoreThatARestoreSetAside(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	restore := w.backUp()
	session := w.Session(Claude, "bill", time.Hour, Exchange("Bill ACME-4417", "Done."))
	w.Import(session)
	Check(os.Remove(w.SaveSession(session)))
	restore()
	w.Set("redactExtra", []string{"ACME-[0-9]+"})
	w.Import()
	w.ExpectNowhere("ACME-4417")
}

func TestFilesWrittenSinceABackupAreStillTakenAway(t *testing.T) {
	t.Parallel()
	for _, known := range []bool{true, false} {
		w := newWorld(t)
		if known {
			Check(w.PauseProject(t.Context(), w.Shop))
		}
		restore := w.backUp()
		if known {
			Check(w.ResumeProject(t.Context(), w.Shop))
		}
		w.AskAt(time.Now(), "Price the zebra feed")
		w.Import()
		InOrder(t, w.Published(w.Shop), "zebra")
		WriteFile(filepath.Join(w.Shop, ".membridge-off"), "")
		restore()
		Same(t, w.Published(w.Shop), "")
	}
}

func TestATurnThatAPauseCutShortIsRestoredUnlessForgotten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.AskAt(time.Now(), "Tidy the cart")
	w.Import()
	before := w.backUp()
	w.DuringPause(func() {
		path := filepath.Join(w.Home, ".claude", "projects", "p", "clock.jsonl")
		message := Fields{"role": "assistant", "content": []Fields{{"type": "text", "text": "Fed the zebra."}}}
		line := Fields{"type": "assistant", "sessionId": "clock", "cwd": w.Shop, "timestamp": time.Now(), "message": message}
		WriteFile(path, ReadFile(path)+string(Must(json.Marshal(line)))+"\n")
	})
	w.Import()
	after := w.backUp()
	before()
	w.Import()
	Same(t, w.Asks(), "Tidy the cart")
	w.ExpectNowhere("zebra")

	Check(w.Forget(t.Context(), w.Entries()[0].ID))
	after()
	Same(t, w.Asks(), "")
}
