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
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestDoctorNamesAMalformedHookEntry(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	settings := filepath.Join(w.Home, ".claude", "settings.json")
	const ours = `"SessionStart": [{"hooks": [{"type": "command", "command": "/bin/membridge-hook claude-code"}]}]`
	doctor := func(theirs string) string {
		WriteFile(settings, `{"hooks": {`+ours+`, "Stop": `+theirs+`}}`)
		return fmt.Sprint(Must(daemon.Doctor(t.Context(), w.Env)))
	}
	Lacks(t, doctor(`[{"hooks": [{"type": "prompt", "prompt": "Check the tests"}]}]`), "hooks_malformed")
	InOrder(t, doctor(`[{"type": "command", "command": "say done"}]`), "hooks_malformed", `hooks.Stop[0] needs a "hooks" list`)
	InOrder(t, doctor(`[{"hooks": [{"command": "say done"}]}]`), `hooks.Stop[0].hooks[0] needs a "type"`)
	InOrder(t, doctor(`"say done"`), "hooks.Stop must be a list")
	InOrder(t, doctor(`[`), "not valid JSON")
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
		once.Do(func() { Check(os.Rename(w.Dir(), trash)) })
	}})
	InOrder(t, fmt.Sprint(err), "folder was deleted")
}

func TestAFilterFollowsAMergeButADeletionDoesNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Add gift cards", "Added them.")))
	shop := w.Entries()[0].ProjectID
	for _, into := range []string{w.Repo("store"), w.Repo("market")} {
		Must(w.Notes().Add(t.Context(), memory.NoteInput{Project: into, Text: "Served from " + filepath.Base(into)}))
		Check(pipeline.MergeProjects(t.Context(), w.Env, w.Entries()[0].ProjectID, into))
	}
	found := Must(w.Search(t.Context(), memory.SearchQuery{Text: "gift", Filter: memory.Filter{Project: shop}}))
	Same(t, found.Results[0].ProjectName, "market")
	InOrder(t, fmt.Sprint(w.DeleteProject(t.Context(), shop)), "no project")
}
