package engine_test

import (
	"bytes"
	"encoding/json"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// backUp makes a backup, and returns the function that restores it.
func (w *world) backUp() (restore func()) {
	var backup bytes.Buffer
	check(pipeline.Backup(w.t.Context(), w.Env, &backup))
	return func() {
		check(pipeline.Restore(w.t.Context(), w.Env, bytes.NewReader(backup.Bytes()), pipeline.RestoreOptions{Passphrase: ""}))
	}
}

// mergedSinceBackup merges the shop into another project, after a backup that has them apart.
func mergedSinceBackup(t *testing.T) (w *world, restore func()) {
	w = newWorld(t)
	api := w.repo("api")
	must(w.AddProject(t.Context(), w.shop))
	must(w.AddProject(t.Context(), api))
	restore = w.backUp()
	check(pipeline.MergeProjects(t.Context(), w.Env, w.shop, api))
	return w, restore
}

func TestARestoreThatUndoesAMergeKeepsItsPauseAndBlock(t *testing.T) {
	w, restore := mergedSinceBackup(t)
	must(pipeline.RemoveBlock(t.Context(), w.Env, w.shop))
	check(w.PauseProject(t.Context(), w.shop))
	restore()
	shop := must(projects.Get(t.Context(), w.Env, w.shop))
	equal(t, shop.Name, "shop")
	equal(t, shop.Paused, true)
	equal(t, shop.BlockOff, true)
}

func TestARestoreThatUndoesAMergeOpensNoPastPause(t *testing.T) {
	w, restore := mergedSinceBackup(t)
	w.duringPause(func() { w.askAt(time.Now(), "Price the zebra feed") })
	restore()
	w.sync()
	w.expectNowhere("zebra")
}

func TestPausesThatNoSyncHasSeenOutlastDamage(t *testing.T) {
	marker := func(w *world) string { return filepath.Join(w.shop, ".membridge-off") }
	for name, pause := range map[string]func(w *world){
		"all": func(w *world) { check(pipeline.PauseAll(w.t.Context(), w.Env, true)) },
		"marker": func(w *world) {
			w.write(marker(w), "")
			w.prompt(w.sessionIn(w.shop, "clock"), "Hello")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.workIn(w.repo("api"))
			pause(w)
			w.askAt(time.Now(), "Price the giraffe feed")
			time.Sleep(50 * time.Millisecond) // file times trail the clock
			check(os.RemoveAll(marker(w)))
			w.recoverFrom(damages["emptied"])
			w.expectNowhere("giraffe")
		})
	}
}

func TestANewPatternReachesTheStoreThatARestoreSetAside(t *testing.T) {
	w := newWorld(t)
	restore := w.backUp()
	session := w.session(claude, "bill", time.Hour, turn("Bill ACME-4417", "Done."))
	w.sync(session)
	check(os.Remove(w.save(session)))
	restore()
	w.set("redactExtra", []string{"ACME-[0-9]+"})
	w.sync()
	w.expectNowhere("ACME-4417")
}

func TestFilesWrittenSinceABackupAreStillTakenAway(t *testing.T) {
	for _, known := range []bool{true, false} {
		w := newWorld(t)
		if known {
			check(w.PauseProject(t.Context(), w.shop))
		}
		restore := w.backUp()
		if known {
			check(w.ResumeProject(t.Context(), w.shop))
		}
		w.askAt(time.Now(), "Price the zebra feed")
		w.sync()
		inOrder(t, w.published(w.shop), "zebra")
		w.write(filepath.Join(w.shop, ".membridge-off"), "")
		restore()
		equal(t, w.published(w.shop), "")
	}
}

func TestATurnThatAPauseCutShortIsRestoredUnlessForgotten(t *testing.T) {
	w := newWorld(t)
	w.askAt(time.Now(), "Tidy the cart")
	w.sync()
	before := w.backUp()
	w.duringPause(func() {
		path := filepath.Join(w.home, ".claude", "projects", "p", "clock.jsonl")
		message := fields{"role": "assistant", "content": []fields{{"type": "text", "text": "Fed the zebra."}}}
		line := fields{"type": "assistant", "sessionId": "clock", "cwd": w.shop, "timestamp": time.Now(), "message": message}
		w.write(path, w.read(path)+string(must(json.Marshal(line)))+"\n")
	})
	w.sync()
	after := w.backUp()
	before()
	w.sync()
	equal(t, w.asks(), "Tidy the cart")
	w.expectNowhere("zebra")

	check(w.Forget(t.Context(), w.feed()[0].ID))
	after()
	equal(t, w.asks(), "")
}
