package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"membridge/internal/testhome"
)

func TestAStamperSeesAllThatAStampDoes(t *testing.T) {
	testhome.Set(t, t.TempDir())
	dir := t.TempDir()
	linked := filepath.Join(t.TempDir(), "linked")
	run := func(args ...string) {
		identity := []string{"-C", dir, "-c", "user.name=T", "-c", "user.email=t@example.com"}
		if out, err := exec.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	run("init", "-qb", "main")
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte("one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	repo, _ := At(dir)
	stamper := repo.Stamper()
	for _, args := range [][]string{
		{"add", "a.txt"},
		{"commit", "-qm", "Start"},
		{"branch", "cart/first"},
		{"branch", "cart/second"},
		{"update-ref", "refs/remotes/origin/main", "HEAD"},
		{"update-ref", "refs/remotes/origin/next", "HEAD"},
		{"worktree", "add", "-q", linked, "cart/first"},
		{"-C", linked, "switch", "-q", "cart/second"},
		{"pack-refs", "--all"},
		{"switch", "-q", "cart/first"},
	} {
		before := stamper()
		time.Sleep(20 * time.Millisecond) // a file's time moves in steps
		run(args...)
		if after := stamper(); after == before || after != repo.Stamp() {
			t.Errorf("git %v: %s became %s, and the stamp is %s", args, before, after, repo.Stamp())
		}
	}
}
