package recall

import (
	"context"
	"slices"

	"membridge/engine/internal/brief"
	"membridge/engine/internal/core"
	"membridge/engine/internal/notebook"
	"membridge/engine/internal/store"
	"membridge/engine/memory"
)

// WriteStanding adds a project's notes of some kinds, each whole or not at all. It says where to find any that did not fit.
func WriteStanding(
	ctx context.Context,
	env *core.Env,
	r *core.Rules,
	w *brief.Writer,
	p store.Project,
	reader brief.Reader,
	kinds ...memory.NoteKind,
) error {
	complete := true
	for _, kind := range kinds {
		stored, err := env.Store(ctx).NotesInForce(p.ID, kind, notebook.DefaultNotes)
		if err != nil {
			return err
		}
		notes := env.View(ctx, r).Notes(stored)
		// A note about a file also comes when that file is touched.
		slices.SortStableFunc(notes, func(a, b memory.Note) int { return brief.Cost(len(a.Files) > 0) - brief.Cost(len(b.Files) > 0) })
		for _, note := range notes {
			if !w.AddItem(brief.NoteItem(note), notebook.KindHeadings[kind]+":", brief.NoteLine(note)) {
				complete = false
			}
		}
	}
	if !complete {
		w.Force("and more: `membridge note recall`")
	}
	return writeParentRules(ctx, env, w, r, reader)
}
