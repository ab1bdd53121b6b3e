//go:build unix

package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestApplesGitIsRunOnlyWithTheToolsBehindIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	toolsFound.Store(false)
	write := func(name, script string) {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755) != nil {
			t.Fatal("cannot write", path)
		}
	}
	expect := func(program string, want error) {
		t.Helper()
		if err := checkTools(program, "darwin"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", program, err, want)
		}
	}
	write("xcode-select", "exit 2")
	expect(appleGit, ErrNoTools)
	expect("/opt/homebrew/bin/git", nil)
	// An upgrade of the system leaves the setting, and takes the tools.
	write("xcode-select", "echo '"+dir+"'")
	expect(appleGit, ErrNoTools)
	write(appleGit, "")
	expect(appleGit, nil)
}
