package recall

import (
	"context"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/state"
)

// WriteStanding adds a project's notes of some kinds, each whole or not at all. It says where to find any that did not fit.
func WriteStanding(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	w *brief.Writer,
	p store.Project,
	reader brief.Reader,
	kinds ...memory.NoteKind,
) error {
	complete := true
	for _, kind := range kinds {
		stored, err := env.Store(ctx).NotesInForce(p.ID, kind, notes.DefaultNotes)
		if err != nil {
			return err
		}
		found := present.NewView(ctx, env, r).Notes(stored)
		// A note about a file also comes when that file is touched.
		slices.SortStableFunc(found, func(a, b memory.Note) int { return brief.Cost(len(a.Files) > 0) - brief.Cost(len(b.Files) > 0) })
		for _, note := range found {
			if !w.AddItem(brief.NoteItem(note), brief.KindHeadings[kind]+":", brief.NoteLine(note)) {
				complete = false
			}
		}
	}
	if !complete {
		w.Force("and more: `membridge note recall`")
	}
	return writeParentRules(ctx, env, w, r, reader)
}
