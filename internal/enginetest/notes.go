package enginetest

import (
	"errors"
	"strings"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/store/storetest"
)

func (m *Machine) Remember(kind memory.NoteKind, text string, files ...string) memory.NoteResult {
	return storetest.Must(m.Notes().Add(m.T.Context(), memory.NoteInput{Project: m.Shop, Kind: kind, Text: text, Files: files}))
}

func (m *Machine) Shareable(kind memory.NoteKind, text string) memory.NoteResult {
	return storetest.Must(
		m.Notes().Add(m.T.Context(), memory.NoteInput{Project: m.Shop, Kind: kind, Text: text, Visibility: memory.Shareable}),
	)
}

// NoteTexts lists the active notes' texts, newest first.
func (m *Machine) NoteTexts() string {
	var texts []string
	for _, note := range storetest.Must(m.Notes().List(m.T.Context(), memory.NoteQuery{})) {
		texts = append(texts, note.Text)
	}
	return strings.Join(texts, " | ")
}

func (m *Machine) ReviewTexts() string {
	var items []string
	for _, item := range storetest.Must(m.Notes().Review(m.T.Context(), "")) {
		items = append(items, item.Reason+": "+item.Note.Text)
	}
	return strings.Join(items, " | ")
}

func Refused(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("want a refusal that says %q, got %v", want, err)
	}
}

func Second[T any](_ T, err error) error { return err }
