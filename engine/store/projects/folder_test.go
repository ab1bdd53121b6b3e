//go:build unix

package projects

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"membridge/engine/system/git"
	"membridge/internal/testhome"
)

// emptyHome makes a home folder with some folders in it.
func emptyHome(t *testing.T, dirs ...string) string {
	home := Resolve(t.TempDir())
	testhome.Set(t, home)
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, dir := range dirs {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func gitIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	args = append([]string{"-C", dir, "-c", "user.name=Ana", "-c", "user.email=ana@example.com"}, args...)
	out, err := exec.Command("git", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestInspectFindsTheCheckout(t *testing.T) {
	home := emptyHome(t, "shop/src", "notes")
	shop := home + "/shop"
	gitIn(t, home, "init") // dotfiles
	gitIn(t, shop, "init")
	gitIn(t, shop, "commit", "--allow-empty", "-m", "First")
	gitIn(t, shop, "worktree", "add", "../branch")
	gitIn(t, shop, "remote", "add", "origin", "git@example.com:ana/shop.git")
	for dir, want := range map[string]Folder{
		"/shop/src":                        {Checkout: "/shop", Main: "/shop", IsRepo: true, Exists: true},
		"/branch":                          {Checkout: "/branch", Main: "/shop", IsRepo: true, Exists: true},
		"/notes":                           {Checkout: "/notes", Main: "/notes", Exists: true},
		"/shop/.claude/worktrees/gone/src": {Checkout: "/shop/.claude/worktrees/gone", Main: "/shop", IsRepo: true},
	} {
		want.Named, want.Dir = home+dir, home+dir
		want.Checkout, want.Main = home+want.Checkout, home+want.Main
		got := Inspect(home, home+dir)
		got.repo = git.Repo{}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", dir, got)
		}
	}
	branch := Inspect(home, home+"/branch")
	branch.loadIdentity(t.Context())
	if branch.Remote != "example.com/ana/shop" || branch.RootCommit != gitIn(t, shop, "rev-parse", "HEAD") {
		t.Errorf("got %+v", branch)
	}
}

func TestFilesAreNamedFromTheTopOfTheCheckout(t *testing.T) {
	home := emptyHome(t, "shop/src")
	gitIn(t, home+"/shop", "init")
	if err := os.Symlink(home+"/shop", home+"/link"); err != nil {
		t.Fatal(err)
	}
	folder := Inspect(home, home+"/link/src")
	for path, want := range map[string]string{
		"/shop/src/a.go":                     "src/a.go",
		"/link/src/a.go":                     "src/a.go",
		"/shop/.claude/worktrees/w/src/a.go": "src/a.go",
		"/shop-private/src/a.go":             "a.go",
	} {
		if got := folder.Relative(home + path); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
	if got := Resolve(home + "/link/not/yet"); got != home+"/shop/not/yet" {
		t.Errorf("resolved to %s", got)
	}
}

func TestAMarkerPausesAllBelowIt(t *testing.T) {
	home := emptyHome(t, "shop/src", "blog")
	if err := os.WriteFile(filepath.Join(home, "shop", OffMarker), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]bool{"/shop": true, "/shop/src": true, "/blog": false} {
		if since, off := offSince(home + dir); off != want || since.IsZero() == want {
			t.Errorf("%s: %v since %v", dir, off, since)
		}
	}
}

func TestTheHomeFolderIsTooBroad(t *testing.T) {
	home := emptyHome(t, "shop")
	if !IsTooBroad(home, home) || !IsTooBroad(home, "/") || IsTooBroad(home, home+"/shop") {
		t.Error("only the home folder and the root are too broad")
	}
}

func TestAPathIsSpelledAsOnDisk(t *testing.T) {
	home := emptyHome(t, "Code/Cafe\u0301", "Code/shop")
	for typed, want := range map[string]string{
		"code/SHOP":      "Code/shop",
		"Code/caf\u00e9": "Code/Cafe\u0301",
		"code/Unlisted":  "Code/Unlisted",
	} {
		if got := asOnDisk(filepath.Join(home, typed)); got != filepath.Join(home, want) {
			t.Errorf("%s became %s", typed, got)
		}
	}
}

// Only a disk that tells case apart can hold both.
func TestNamesakesInAnotherCaseStayApart(t *testing.T) {
	home := emptyHome(t, "Shop", "shop")
	for _, name := range namesIn(home) {
		if got := asOnDisk(filepath.Join(home, name)); filepath.Base(got) != name {
			t.Errorf("%s became %s", name, got)
		}
	}
}
