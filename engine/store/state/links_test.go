package state_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestNoRenameFollowsAFailedSymlink(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows gets copies")
	}
	w := NewWorld(t)
	w.Env.Options.CLI = filepath.Join(w.Home, "membridge")
	WriteFile(w.Env.Options.CLI, "the program")
	link := w.Env.LinkPath(state.HookLink)
	WriteFile(filepath.Join(link+".new", "in-the-way"), "")
	Fails(t, w.Env.MakeLinks(), "symlink")
	_, err := os.Lstat(link)
	Equal(t, errors.Is(err, os.ErrNotExist), true)
	Check(os.RemoveAll(link + ".new"))
	Check(w.Env.MakeLinks())
	Equal(t, ReadFile(link), "the program")
}
