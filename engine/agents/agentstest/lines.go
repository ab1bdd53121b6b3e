package agentstest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/agents/transcript"
)

// Lines reads a transcript given line by line. It checks that reading it as it grows gives the same,
// and that no cursor on the way holds what the user said.
func Lines(t testing.TB, adapter transcript.Adapter, lines ...string) Reading {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	var growing Reading
	var states []byte
	for i := range lines {
		save(t, path, []byte(strings.Join(lines[:i+1], "\n")+"\n"))
		if err := growing.Continue(adapter, path); err != nil {
			t.Fatal(err)
		}
		states = append(states, growing.Cursor.State...)
	}
	whole := Read(t, adapter, path)
	if !growing.Equal(whole) {
		t.Errorf("line by line:\n%+v\nwhole:\n%+v", growing, whole)
	}
	for _, turn := range whole.Turns {
		for _, steering := range turn.Steering {
			if bytes.Contains(states, []byte(steering.Text)) {
				t.Errorf("a cursor holds %q", steering.Text)
			}
		}
	}
	return whole
}

// Changed checks that a file is reported once a good start is followed by many lines whose field was renamed,
// and no longer when the good ask comes again.
func Changed(t testing.TB, adapter transcript.Adapter, start, ask, field string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	good := start + "\n" + ask + "\n"
	save(t, path, []byte(good))
	reading := Read(t, adapter, path)
	renamed := strings.Repeat(strings.Replace(ask, `"`+field+`":`, `"renamed":`, 1)+"\n", 20)
	save(t, path, []byte(good+renamed))
	err := reading.Continue(adapter, path)
	if !errors.Is(err, transcript.ErrUnrecognised) || !strings.Contains(err.Error(), "grows and yields nothing") {
		t.Errorf("error = %v", err)
	}
	save(t, path, []byte(good+renamed+ask+"\n"))
	if err := reading.Continue(adapter, path); err != nil {
		t.Errorf("after a good ask: %v", err)
	}
}

// Refuses checks that a file is reported as being in an unknown format, with a cause, and that no turn is made of it.
func Refuses(t testing.TB, adapter transcript.Adapter, name, text, cause string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	save(t, path, []byte(text+"\n"))
	var reading Reading
	err := reading.Continue(adapter, path)
	if !errors.Is(err, transcript.ErrUnrecognised) || !strings.Contains(err.Error(), cause) || len(reading.Turns) > 0 {
		t.Errorf("%s: error = %v, with %d turns", text, err, len(reading.Turns))
	}
}

// Want compares a value, as %v prints it, with what is expected.
func Want(t testing.TB, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}
