package vault

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// packed is an archive of two files, of which "db" holds the data.
func packed(t *testing.T, passphrase string, data []byte) []byte {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "db"), data, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "other"), nil, 0o600))
	var archive bytes.Buffer
	must(t, Pack(&archive, passphrase, filepath.Join(dir, "other"), filepath.Join(dir, "db")))
	return archive.Bytes()
}

// unpacked is "db", which must be all that is extracted.
func unpacked(t *testing.T, archive []byte, passphrase string) ([]byte, error) {
	t.Helper()
	dir := t.TempDir()
	if err := Unpack(bytes.NewReader(archive), passphrase, dir, "db"); err != nil {
		return nil, err
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("extracted %v", files)
	}
	return os.ReadFile(filepath.Join(dir, "db"))
}

func TestAnArchiveComesBackWholeOrNotAtAll(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	for range 40 {
		data := make([]byte, random.IntN(1<<random.IntN(17)))
		_, _ = source.Read(data)
		archive := packed(t, "", data)
		if got, err := unpacked(t, archive, ""); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("%d bytes came back as %d: %v", len(data), len(got), err)
		}
		at := random.IntN(len(archive))
		if _, err := unpacked(t, archive[:at], ""); err == nil {
			t.Errorf("a cut at %d of %d went unnoticed", at, len(archive))
		}
		archive[at] ^= 1 << random.IntN(8)
		if got, err := unpacked(t, archive, ""); err == nil && !bytes.Equal(got, data) {
			t.Errorf("damage at %d of %d went unnoticed", at, len(archive))
		}
	}
}

func TestAnEncryptedArchiveNeedsItsPassphrase(t *testing.T) {
	archive := packed(t, "right", []byte("private"))
	for passphrase, want := range map[string]error{"": ErrNeedsPassphrase, "wrong": ErrWrongPassphrase, "right": nil} {
		got, err := unpacked(t, archive, passphrase)
		if !errors.Is(err, want) || (string(got) == "private") != (want == nil) {
			t.Errorf("%q: got %q, %v", passphrase, got, err)
		}
	}
}

func TestOtherFilesAreNotBackups(t *testing.T) {
	for _, data := range [][]byte{[]byte("some text"), packed(t, "", nil)} {
		err := Unpack(bytes.NewReader(data), "", t.TempDir(), "config")
		if err == nil || !strings.Contains(err.Error(), "not a MemBridge backup") {
			t.Errorf("got %v", err)
		}
	}
}
