package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/agents/agentstest"
)

func TestASlugBelongsToTheFoldersWhoseSessionsBeganThere(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "-code-my-shop")
	checkouts := []string{"/code/my-shop", "/code/blog"}
	agentstest.Want(t, usersOf(dir, checkouts), "[/code/my-shop]")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, start := range map[string]string{"a.jsonl": "/code/my/shop", "b.jsonl": "/code/blog"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("{}\n"+`{"cwd":"`+start+`"}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	agentstest.Want(t, usersOf(dir, checkouts), "[/code/my/shop]")
}

func TestAMemoryFileIsReadHoweverItWasSaved(t *testing.T) {
	const file = "---\nname: cents\ndescription: About prices\nmetadata:\n  type: project\n---\n\nPrices are in cents.\n\nSee [[tax]].\n"
	for _, saved := range []string{
		file,
		"\uFEFF" + file,
		"\n" + file + "\n\n",
		strings.ReplaceAll(file, "\n", "\r\n"),
		strings.Replace(file, "metadata:\n  type: project", "type: Feedback", 1),
	} {
		agentstest.Want(t, readMemory(saved), "Prices are in cents.\n\nSee tax.")
	}
	agentstest.Want(t, readMemory("---\ndescription: Prices are in cents\ntype: reference\n---"), "Prices are in cents")
	for _, skipped := range []string{strings.Replace(file, "project", "user", 1), "Prices are in cents.", "---\n[\n---\nPrices"} {
		agentstest.Want(t, readMemory(skipped), "")
	}
}
