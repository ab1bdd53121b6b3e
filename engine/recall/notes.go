package recall

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/recall/brief"
)

const notesTokens = 4000

// Notes prints the notes in force as plain text, by kind. With words, it keeps those that match.
func Notes(ctx context.Context, book notes.Book, query memory.NoteQuery, words string) (string, error) {
	found, err := book.InForce(ctx, query, words)
	if err != nil {
		return "", err
	}
	return ListNotes(found), nil
}

// ListNotes prints notes by kind.
func ListNotes(found []memory.Note) string {
	w := brief.NewWriter("", "", notesTokens)
	if !brief.WriteByKind(w, found) || len(found) == notes.DefaultNotes {
		w.Force("and more; add words or a filter to narrow them")
	}
	return w.String()
}
