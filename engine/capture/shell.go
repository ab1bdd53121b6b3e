package capture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/system/git"
	"membridge/engine/text/redact"
)

const maxInferredFiles = 200

// InferShellEdits gives a session's last turn the files that git shows changed while it ran commands.
func InferShellEdits(ctx context.Context, db *store.Store, r *state.Rules, session string) error {
	last, found, err := state.LastEntry(db, session)
	if err != nil {
		return err
	}
	if _, isRepo := git.At(last.Checkout); !found || !isRepo || last.Remote {
		return nil
	}
	ran, err := db.RanCommands(last)
	if err != nil {
		return err
	}
	if !ran {
		return nil
	}
	// Git can be slow or broken here, and the turn is then captured without these files.
	changed, _ := git.Changed(ctx, last.Checkout)
	var files []redact.Text
	for _, path := range changed {
		name := state.FileName(r.Redactor, path)
		at, deleted := changeTime(last.Checkout, path)
		if slices.Contains(last.Files, name.String()) || at.Before(last.TS.Add(-state.FileClockLag)) ||
			at.After(last.ActiveAt.Add(time.Minute)) ||
			len(files) == maxInferredFiles {
			continue
		}
		// Another session's edit is not ours, nor is a deletion that an earlier turn accounts for.
		since := last.TS
		if deleted {
			since = since.Add(-state.ActiveFor)
		}
		editors, err := db.Editors(last.ProjectID, name.String(), since, 5)
		if err != nil {
			return err
		}
		touches, err := db.Touches(last.ProjectID, name.String(), since)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(
			slices.Concat(store.Plain(editors), touches),
			func(e memory.Entry) bool { return e.Checkout == last.Checkout && (deleted || e.Session != session) },
		) {
			files = append(files, name)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return db.Write(func(tx *store.Tx) error { return tx.AddInferredFiles(last, files) })
}

// changeTime is when a file changed, or for a deleted one, when the nearest folder above it did.
func changeTime(checkout, path string) (at time.Time, deleted bool) {
	for path = filepath.Join(checkout, path); len(path) >= len(checkout); path, deleted = filepath.Dir(path), true {
		if info, err := os.Lstat(path); err == nil {
			return info.ModTime(), deleted
		}
	}
	return time.Time{}, true
}
