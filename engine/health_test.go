package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
)

func TestDoctorNamesAMalformedHookEntry(t *testing.T) {
	w := newWorld(t)
	settings := filepath.Join(must(os.UserHomeDir()), ".claude", "settings.json")
	const ours = `"SessionStart": [{"hooks": [{"type": "command", "command": "/bin/membridge-hook claude-code"}]}]`
	doctor := func(theirs string) string {
		w.write(settings, `{"hooks": {`+ours+`, "Stop": `+theirs+`}}`)
		return fmt.Sprint(must(daemon.Doctor(t.Context(), w.Env)))
	}
	lacks(t, doctor(`[{"hooks": [{"type": "prompt", "prompt": "Check the tests"}]}]`), "hooks_malformed")
	inOrder(t, doctor(`[{"type": "command", "command": "say done"}]`), "hooks_malformed", `hooks.Stop[0] needs a "hooks" list`)
	inOrder(t, doctor(`[{"hooks": [{"command": "say done"}]}]`), `hooks.Stop[0].hooks[0] needs a "type"`)
	inOrder(t, doctor(`"say done"`), "hooks.Stop must be a list")
	inOrder(t, doctor(`[`), "not valid JSON")
}

func TestADaemonEndsWhenItsFolderIsDeleted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("open files cannot be deleted")
	}
	w := newWorld(t)
	// One rename, since deleting file by file races the daemon's first snapshot.
	trash := filepath.Join(t.TempDir(), "trash")
	var once sync.Once
	err := w.Watch(t.Context(), daemon.WatchOptions{Synced: func(memory.SyncReport, error) {
		once.Do(func() { check(os.Rename(w.Dir(), trash)) })
	}})
	inOrder(t, fmt.Sprint(err), "folder was deleted")
}

func TestAFilterFollowsAMergeButADeletionDoesNot(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, turn("Add gift cards", "Added them.")))
	shop := w.feed()[0].ProjectID
	for _, into := range []string{w.repo("store"), w.repo("market")} {
		must(w.Notes().Add(t.Context(), memory.NoteInput{Project: into, Text: "Served from " + filepath.Base(into)}))
		check(pipeline.MergeProjects(t.Context(), w.Env, w.feed()[0].ProjectID, into))
	}
	found := must(w.Search(t.Context(), memory.SearchQuery{Text: "gift", Filter: memory.Filter{Project: shop}}))
	equal(t, found.Results[0].ProjectName, "market")
	inOrder(t, fmt.Sprint(w.DeleteProject(t.Context(), shop)), "no project")
}
