package notes

import (
	"errors"

	"membridge/engine/memory"
	"membridge/engine/store"
)

// FollowMemory makes the notes follow a file of an agent's own memory, and records how it now stands.
// The draft is what the file says now, or nil if it is gone or says nothing that may be kept.
func (g *Gate) FollowMemory(file store.MemoryFile, draft *store.Note) error {
	old, found, err := g.Tx.Note(file.Note)
	if err != nil {
		return err
	}
	forgotten, err := g.Tx.IsTombstoned(file.Note)
	if err != nil {
		return err
	}
	if forgotten || found && !isLive(old) {
		file.KeptOut = true
		return g.Tx.PutMemoryFile(file)
	}
	if found && (draft == nil || draft.ID != old.ID) {
		if err := g.outdate(old); err != nil {
			return err
		}
	}
	if draft != nil && !file.KeptOut {
		file.Note = draft.ID
		if err := g.admitOnce(*draft); err != nil {
			return err
		}
	}
	return g.Tx.PutMemoryFile(file)
}

// outdate drops a note that its file no longer says. One that the user has vouched for is theirs to retire.
func (g *Gate) outdate(note store.Note) error {
	if !note.Confirmed {
		return g.Tx.DropNote(note)
	}
	note.Obsolete = true
	_, err := g.Save(&note, "pending")
	return err
}

// admitOnce leaves a note that is already stored as the user has left it.
func (g *Gate) admitOnce(draft store.Note) error {
	_, found, err := g.Tx.Note(draft.ID)
	if err != nil {
		return err
	}
	if found {
		return nil
	}
	if _, err := g.Admit(draft); !errors.Is(err, memory.ErrInvalid) {
		return err
	}
	return nil
}
