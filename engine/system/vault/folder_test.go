package vault

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAnotherMachineReadsWhatWasWritten(t *testing.T) {
	letters := []rune("ab \n\"\\<&é語\u2028😀")
	random := rand.New(rand.NewPCG(1, 2))
	for _, sealed := range []bool{false, true} {
		dir := t.TempDir()
		here, err := OpenFolder(dir, "passphrase", sealed)
		must(t, err)
		there, err := OpenFolder(dir, "passphrase", false)
		must(t, err)
		for range 25 {
			text := "private "
			for range random.IntN(200) {
				text += string(letters[random.IntN(len(letters))])
			}
			want := Record{Version: recordVersion, ID: fmt.Sprintf("%x", random.Uint64()), Content: &Content{Text: text}}
			must(t, here.Write(want))
			got, err := there.Read(here.Name(want.ID))
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%q came back as %+v: %v", text, got.Content, err)
			}
			stored, _ := os.ReadFile(filepath.Join(dir, here.Name(want.ID)))
			if strings.Contains(string(stored), "private") == sealed {
				t.Fatalf("with sealed=%v the file holds %q", sealed, stored)
			}
		}
	}
}

func TestTheKeyStaysWhileANoteNeedsIt(t *testing.T) {
	dir := t.TempDir()
	if _, err := OpenFolder(dir, "", true); !errors.Is(err, ErrNeedsPassphrase) || IsEncrypted(dir) {
		t.Errorf("with no passphrase: %v", err)
	}
	folder, err := OpenFolder(dir, "right", true)
	must(t, err)
	if _, err := OpenFolder(dir, "wrong", true); !errors.Is(err, ErrWrongPassphrase) {
		t.Errorf("with the wrong passphrase: %v", err)
	}
	must(t, folder.Write(Record{ID: "a1", Gone: "forgotten"}))
	if folder.DropKey() == nil || !IsEncrypted(dir) {
		t.Error("the key was dropped too soon")
	}
	must(t, folder.Remove(folder.Name("a1")))
	must(t, folder.DropKey())
	if IsEncrypted(dir) {
		t.Error("the key is still there")
	}
}

func TestBadFilesAreRefusedWithAReason(t *testing.T) {
	dir := t.TempDir()
	folder, err := OpenFolder(dir, "", false)
	must(t, err)
	for _, c := range []struct{ name, text, reason string }{
		{"note-a1.json", `{"id": "a1", "te`, "half copied"},
		{"note-a2.json", `{"version": 2, "id": "a2", "text": "x"}`, "newer"},
		{"note-a3.json", `{"id": "b3", "text": "x"}`, "id differs"},
		{"note-a4.json", `{"id": "a4"}`, "not a note"},
		{"note-a5.json.age", "sealed", "key has not arrived"},
	} {
		must(t, os.WriteFile(filepath.Join(dir, c.name), []byte(c.text), 0o600))
		if _, err := folder.Read(c.name); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestListSeesOnlyNotesAndTheirChanges(t *testing.T) {
	const conflicted = "note-a1 (conflicted copy).json"
	dir := t.TempDir()
	stampAfter := func(name, text string) string {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		names, stamp, err := List(dir)
		if err != nil || !slices.Equal(names, []string{conflicted}) || IDOf(names[0]) != "a1" {
			t.Fatalf("got %q, %v", names, err)
		}
		return stamp
	}
	first := stampAfter(conflicted, "a")
	if stampAfter("shopping.json", "a") != first {
		t.Error("someone else's file changed the stamp")
	}
	if stampAfter(conflicted, "longer") == first {
		t.Error("an edit left the stamp as it was")
	}
}
