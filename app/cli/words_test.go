package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/internal/testhome"
)

func TestAnAgentCannotForgetTheUsersNote(t *testing.T) {
	t.Setenv("MEMBRIDGE_NO_KEYCHAIN", "1")
	t.Setenv("CLAUDECODE", "1")
	home := t.TempDir()
	testhome.Set(t, home)
	eng, err := engine.Open(engine.Options{Dir: filepath.Join(home, "state")})
	if err != nil {
		t.Fatal(err)
	}
	defer eng.Close()
	note, err := eng.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: "Never deploy on Fridays"})
	if err != nil {
		t.Fatal(err)
	}
	a := &app{in: strings.NewReader(""), out: &bytes.Buffer{}, err: &bytes.Buffer{}, yes: true}
	if err := a.forget(t.Context(), eng, []string{note.ID}); err == nil || !strings.Contains(err.Error(), "only the user") {
		t.Errorf("forget gave %v", err)
	}
}
