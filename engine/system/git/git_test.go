package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"membridge/internal/testhome"
)

func TestARepositorysOwnCommandsNeverRun(t *testing.T) {
	dir, ran := t.TempDir(), filepath.Join(t.TempDir(), "ran")
	testhome.Set(t, t.TempDir())
	plain := func(args ...string) {
		if out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...).
			CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("a.txt", "one\n")
	write(".gitattributes", "* filter=x diff=x\n")
	plain("init", "-q")
	plain("add", "-A")
	plain("commit", "-qm", "Start")
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean"} {
		plain("config", key, "touch '"+filepath.ToSlash(ran)+"'; true")
	}
	write("a.txt", "two\n")

	for _, args := range [][]string{{"status", "--porcelain"}, {"diff", "HEAD"}, {"blame", "a.txt"}, {"ls-files", "-co"}} {
		if out, err := Run(t.Context(), dir, args...); out == "" || err != nil {
			t.Errorf("git %v: %q, %v", args, out, err)
		}
		if _, err := os.Stat(ran); err == nil {
			t.Fatalf("git %v ran the repository's command", args)
		}
	}
	plain("status")
	if _, err := os.Stat(ran); err != nil {
		t.Error("plain git did not run it either, so this proves nothing")
	}
}

func TestSpellingsOfARemoteAgree(t *testing.T) {
	for remote, want := range map[string]string{
		"git@GitHub.com:Acme/Shop.git":                    "github.com/acme/shop",
		"https://ana:hunter2@github.com/acme/shop/":       "github.com/acme/shop",
		"ssh://git@github.com:22/acme/shop.git?token=x\n": "github.com/acme/shop",
		"/srv/git/shop.git":                               "",
		`C:\repos\shop`:                                   "",
		"file:///srv/git/shop":                            "",
	} {
		if got := NormaliseRemote(remote); got != want {
			t.Errorf("%q gave %q, want %q", remote, got, want)
		}
	}
}
