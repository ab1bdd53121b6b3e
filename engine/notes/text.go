package notes

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/text/search"
)

// InForce returns the notes in force, up to DefaultNotes. With words, it keeps those that match.
func (n Book) InForce(ctx context.Context, query memory.NoteQuery, words string) ([]memory.Note, error) {
	filter, err := n.Filter(ctx, query)
	if err != nil {
		return nil, err
	}
	filter.InForce = true
	var stored []store.Note
	if parsed := search.Parse(words); parsed.IsEmpty() {
		stored, err = n.env.Store(ctx).Notes(filter, DefaultNotes)
	} else {
		stored, err = n.env.Store(ctx).SearchNotes(parsed.CloseMatch(), filter, DefaultNotes)
	}
	if err != nil {
		return nil, err
	}
	return n.Present(ctx, stored)
}
