package notes

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
	"membridge/engine/text/sketch"
)

// watchedNotes is how many of a project's notes have their files looked at by every sync. Review looks at all.
const watchedNotes = 500

// staleness returns the active notes whose files have been deleted or rewritten, or have come back, since they were last looked at.
func staleness(db *store.Store, projectID string) (map[string]string, error) {
	active, err := db.Notes(store.NoteFilter{Project: projectID, Status: memory.Active}, -1)
	inspector := sketch.Inspector{}
	homes := map[string]string{}
	changed := map[string]string{}
	for _, note := range active {
		if len(note.Sketches) == 0 {
			continue
		}
		home, known := homes[note.ProjectID+note.Checkout]
		if !known {
			home = homeOf(db, note)
			homes[note.ProjectID+note.Checkout] = home
		}
		if !paths.IsDir(home) {
			continue
		}
		if now := inspector.Staleness(home, note.Sketches); now != strings.TrimSuffix(note.Stale, "old") {
			changed[note.ID] = now
		}
	}
	return changed, err
}

// homeOf is where a note's files are looked for. A deleted worktree's work usually lives on in the main checkout.
func homeOf(db *store.Store, note store.Note) string {
	if paths.IsDir(note.Checkout) {
		return note.Checkout
	}
	p, _ := db.Project(note.ProjectID) // a note that holds everywhere has none
	return projects.MainCheckout(p)
}

func (g *Gate) setStaleness(changed map[string]string) error {
	for id, reason := range changed {
		note, found, err := g.Tx.Note(id)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		note.Stale = reason
		action := "stale"
		if reason == "" {
			action = "fresh"
		}
		if _, err := g.Save(&note, action); err != nil {
			return err
		}
	}
	return nil
}

func (n Book) refreshStaleness(ctx context.Context, projectID string) error {
	changed, err := staleness(n.env.Store(ctx), projectID)
	if err != nil {
		return err
	}
	if len(changed) == 0 {
		return nil
	}
	return AsUser(n.env).AsAgent("membridge", "").Write(ctx, func(g *Gate) error { return g.setStaleness(changed) })
}

// FlagStale looks again at the notes of each project in which a noted file has changed.
func FlagStale(ctx context.Context, env *state.Env) error {
	db := env.Store(ctx)
	if revision, err := db.NotesRevision(); revision == 0 {
		return err
	}
	if err := SketchFiles(env.Store(ctx)); err != nil {
		return err
	}
	states, err := notedFileStates(db)
	if err != nil {
		return err
	}
	for id, state := range states {
		if db.MetaIs("noted:"+id, state) {
			continue
		}
		if err := AsUser(env).refreshStaleness(ctx, id); err != nil {
			return err
		}
		if err := db.PutMeta("noted:"+id, state); err != nil {
			return err
		}
	}
	return nil
}

// notedFileStates hashes, for each project, the sizes and times of the files that its notes name.
func notedFileStates(db *store.Store) (map[string]string, error) {
	checkouts, err := db.Checkouts("")
	if err != nil {
		return nil, err
	}
	states := map[string]string{}
	for _, checkout := range checkouts {
		files, err := db.NotedFiles(checkout.Project, watchedNotes)
		if err != nil {
			return nil, err
		}
		for _, name := range files {
			file, _ := transcript.Stat(filepath.Join(checkout.Path, name))
			states[checkout.Project] = store.ID(states[checkout.Project], fmt.Sprint(file.Size, file.ModTime.UnixNano()))
		}
	}
	return states, nil
}

// SketchFiles reads the files of the notes that have just been affirmed, outside any transaction.
func SketchFiles(db *store.Store) error {
	waiting, err := db.UnsketchedNotes()
	if err != nil {
		return err
	}
	if len(waiting) == 0 {
		return nil
	}
	for i, note := range waiting {
		waiting[i].Sketches = sketch.Files(homeOf(db, note), note.Files)
	}
	return db.WriteUnannounced(func(tx *store.Tx) error {
		for _, note := range waiting {
			if err := tx.PutSketches(note); err != nil {
				return err
			}
		}
		return nil
	})
}
