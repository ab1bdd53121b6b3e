package claude

import (
	"strings"
	"testing"

	"membridge/engine/agents/agentstest"
)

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
