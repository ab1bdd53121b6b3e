package projects

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/system/git"
)

// RecordIfPrivate reports whether a marker or an exclusion keeps a folder out, and records that it does: by the time
// the transcripts are read, the marker may have been stashed or the pattern dropped. A paused parent keeps its submodules out too.
func RecordIfPrivate(ctx context.Context, env *state.Env, r *state.Rules, folder Folder) (private bool, err error) {
	dirs := []string{folder.Named, folder.Dir, folder.Main}
	excluded, err := followExclusion(git.Until(ctx, time.Now().Add(git.Patience)), env, r, folder)
	if err != nil {
		return true, err
	}
	switch PausedBy(r, dirs...) {
	case "":
		if excluded {
			return true, nil
		}
		if paused, err := hasPausedParent(env.Home(), env.Store(ctx), folder.Checkout); paused {
			return true, err
		}
		return false, endMarkers(ctx, env)
	case PausedByExclude:
		err = NotePauses(ctx, env, r)
	default:
		err = witnessMarker(env.Store(ctx), dirs)
	}
	if err != nil {
		return true, err
	}
	return true, env.SaveGuards(ctx)
}

func witnessMarker(db *store.Store, dirs []string) error {
	for _, dir := range dirs {
		if marked, since := markedFolder(dir); marked != "" {
			return beginMarker(db, Resolve(marked), state.Earlier(since, time.Now()))
		}
	}
	return nil
}

// isFolderPause reports whether a pause names a marked folder, which need be no project, in place of a project's id.
func isFolderPause(p store.Pause) bool { return filepath.IsAbs(p.Project) }

func beginMarker(db *store.Store, dir string, since time.Time) error {
	pauses, err := db.Pauses()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pauses, func(p store.Pause) bool { return p.Project == dir && p.Until.IsZero() }) {
		return nil
	}
	return db.WriteUnannounced(func(tx *store.Tx) error { return tx.BeginPause(dir, pausedByMarker, since) })
}

// endMarkers ends the pause of each folder that has lost its marker.
func endMarkers(ctx context.Context, env *state.Env) error {
	pauses, err := env.Store(ctx).Pauses()
	if err != nil {
		return err
	}
	for _, p := range pauses {
		if !isFolderPause(p) || !p.Until.IsZero() {
			continue
		}
		if marked, _ := markedFolder(p.Project); marked == p.Project {
			continue
		}
		until := changedAt(env, pausedByMarker, p.Project)
		err := env.Store(ctx).WriteUnannounced(func(tx *store.Tx) error { return tx.EndPause(p.Project, p.Cause, until) })
		if err != nil {
			return err
		}
	}
	return nil
}
