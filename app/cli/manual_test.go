package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const cliPageStart = "# The command line\n\n" +
	"Every command takes `--json` (one JSON value on standard output), `--dir FOLDER` (another store) and `--yes`. It exits 0\n" +
	"when done, 1 when it failed and 2 for wrong usage; hooks always exit 0. Questions are asked only on a terminal: elsewhere,\n" +
	"a command that needs consent exits 2 without `--yes`. `--project` takes a path or a name, and an id may be cut to its first\n" +
	"six characters or more. `membridge help` lists the everyday commands, and `membridge help all` the rest too.\n" +
	"`membridge help COMMAND` explains each flag, and `membridge completion SHELL` prints completions.\n"

func pageRow(cmd *cobra.Command) string {
	var flags []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, "`--"+flag.Name+"`") })
	use := strings.TrimPrefix(cmd.Parent().CommandPath()+" "+cmd.Use, "membridge ")
	short := cmd.Short
	if len(cmd.Aliases) > 0 {
		short += "; also `" + strings.Join(cmd.Aliases, "`, `") + "`"
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", strings.ReplaceAll(use, "|", `\|`), short, strings.Join(flags, " "))
}

func TestTheCLIPageIsTrue(t *testing.T) {
	const path = "../../docs/cli.md"
	a := &app{}
	root := a.root()
	page := cliPageStart
	for _, section := range a.sections() {
		page += "\n## " + section.title + "\n\n| Command | Does | Flags |\n|---|---|---|\n"
		for _, top := range section.all() {
			eachCommand(find(t, root, top.Name()), func(cmd *cobra.Command) { page += pageRow(cmd) })
		}
	}
	if os.Getenv("MEMBRIDGE_GENERATE") != "" {
		_ = os.WriteFile(path, []byte(page), 0o644)
	}
	if written, _ := os.ReadFile(path); strings.ReplaceAll(string(written), "\r", "") != page {
		t.Error("docs/cli.md is out of date; run `make generate`")
	}
}
