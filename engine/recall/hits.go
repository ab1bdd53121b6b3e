package recall

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
	"membridge/engine/text/search"
)

// A hit is weak if it scores less than this share of the best, and holds fewer of the query's words.
const weakShare = 0.3

func withoutWeak(hits []store.Hit, parsed search.Query) []store.Hit {
	if len(hits) < 2 {
		return hits
	}
	best := hits[0]
	most := covers(parsed, best.Passage)
	return slices.DeleteFunc(hits, func(hit store.Hit) bool {
		return hit.Score < weakShare*best.Score && covers(parsed, hit.Passage) < most
	})
}

// answer adds to each session's hit its task, and which of its turn's files have changed since.
func answer(db *store.Store, view present.View, results []memory.SearchResult) error {
	entries, err := entriesOf(db, results)
	if err != nil {
		return err
	}
	var pks []int64
	for _, entry := range entries {
		pks = append(pks, entry.PK)
	}
	tasks, err := db.TasksOf(pks)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if stored, ok := tasks[entry.PK]; ok {
			task := view.Task(stored)
			results[i].Task = &memory.TaskLabel{ID: task.ID, Title: task.Title, Status: task.Status}
		}
		if results[i].Changed, err = changedSince(db, entry); err != nil {
			return err
		}
		view.CleanAll(results[i].Changed)
	}
	return nil
}

// entriesOf gives the entry of each result that has one, by the result's position.
func entriesOf(db *store.Store, results []memory.SearchResult) (map[int]store.Entry, error) {
	entries := map[int]store.Entry{}
	for i, result := range results {
		if result.Entry == nil {
			continue
		}
		found, err := db.EntriesByPrefix(*result.Entry)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			if entry.ProjectID == result.ProjectID {
				entries[i] = entry
			}
		}
	}
	return entries, nil
}

// changedSince lists an entry's files that another session has edited since, or that were written or removed in
// its checkout once its own session was over.
func changedSince(db *store.Store, entry store.Entry) ([]string, error) {
	if len(entry.Files) == 0 {
		return nil, nil
	}
	changed, err := db.FilesEditedSince(entry.PK)
	if err != nil {
		return changed, err
	}
	if entry.Remote || !paths.IsDir(entry.Checkout) {
		return changed, nil
	}
	// On another branch, a file may differ or be missing only because this work is not there.
	if entry.Branch != state.BranchAt(entry.Checkout) {
		return changed, nil
	}
	last, err := db.SessionEntries(entry.SessionPK, 1)
	if len(last) == 0 {
		return changed, err
	}
	for _, file := range entry.Files {
		info, err := os.Stat(filepath.Join(entry.Checkout, filepath.FromSlash(file)))
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.ModTime().After(last[0].ActiveAt.Add(time.Minute)) {
			changed = state.AppendNew(changed, file)
		}
	}
	return changed, nil
}
