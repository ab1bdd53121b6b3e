package cli

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func find(t *testing.T, root *cobra.Command, line string) *cobra.Command {
	t.Helper()
	cmd, _, err := root.Find(strings.Fields(line))
	if err != nil || cmd == root {
		t.Fatalf("there is no command %q: %v", line, err)
	}
	return cmd
}

var helpRow = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z-]+)?) +[A-Z]`)

// listed returns the commands in the help that a command line prints.
func listed(t *testing.T, line string) []string {
	t.Helper()
	var out bytes.Buffer
	root := (&app{out: &out, err: &out}).root()
	root.SetArgs(append([]string{}, strings.Fields(line)...))
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, row := range helpRow.FindAllStringSubmatch(out.String(), -1) {
		names = append(names, row[1])
	}
	return names
}

func TestTheHelpIsShortAndBeginsAtTheBeginning(t *testing.T) {
	for _, line := range []string{"", "--help", "-h", "help"} {
		names := listed(t, line)
		if len(names) < 10 || len(names) > 20 || !slices.Equal(names[:2], []string{"start", "setup"}) {
			t.Errorf("%q lists %d commands: %v", line, len(names), names)
		}
	}
}

func TestHelpAllListsEveryCommand(t *testing.T) {
	names := listed(t, "help all")
	for _, top := range (&app{}).root().Commands() {
		eachCommand(top, func(cmd *cobra.Command) {
			name := strings.TrimPrefix(cmd.CommandPath(), "membridge ")
			if top.Name() != "help" && !slices.Contains(names, name) {
				t.Errorf("%s is missing", name)
			}
		})
	}
}

func TestACommandKeepsItsOwnHelp(t *testing.T) {
	for _, line := range []string{"help note", "note --help", "note"} {
		if names := listed(t, line); !slices.Contains(names, "review") || names[0] != "add" {
			t.Errorf("%q lists %v", line, names)
		}
	}
}
