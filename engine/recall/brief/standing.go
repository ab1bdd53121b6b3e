package brief

import (
	"context"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

// WriteStanding adds a project's notes of some kinds, each whole or not at all. It says where to find any that did not fit.
func WriteStanding(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	w *Writer,
	p store.Project,
	reader Reader,
	kinds ...memory.NoteKind,
) error {
	s := newSource(ctx, env, r, reader)
	complete := true
	for _, kind := range kinds {
		stored, err := s.db.NotesInForce(p.ID, kind, notes.DefaultNotes)
		if err != nil {
			return err
		}
		found := s.view.Notes(stored)
		// A note about a file also comes when that file is touched.
		slices.SortStableFunc(found, func(a, b memory.Note) int { return Cost(len(a.Files) > 0) - Cost(len(b.Files) > 0) })
		for _, note := range found {
			if !w.AddItem(NoteItem(note), KindHeadings[kind]+":", NoteLine(note)) {
				complete = false
			}
		}
	}
	if !complete {
		w.Force("and more: `membridge note recall`")
	}
	return s.writeParentRules(w)
}
