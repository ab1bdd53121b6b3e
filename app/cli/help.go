package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// Subcommands keep the order in which they are listed.
func init() { cobra.EnableCommandSorting = false }

// addHelp gives the root its short help and `help all`. Every other command keeps cobra's own.
func addHelp(root *cobra.Command, sections []section) {
	standard := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			standard(cmd, args)
			return
		}
		writeShortHelp(root, sections)
	})
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // added just above
	help.AddCommand(&cobra.Command{
		Use:   "all",
		Short: "List every command",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { writeFullHelp(root, sections) },
	})
}

func writeShortHelp(root *cobra.Command, sections []section) {
	out := root.OutOrStdout()
	fmt.Fprintf(out, "%s\n\nUsage: membridge COMMAND [flags]\n", root.Long)
	for _, section := range sections {
		if len(section.everyday) == 0 {
			continue
		}
		fmt.Fprintf(out, "\n%s:\n", section.title)
		for _, cmd := range section.everyday {
			fmt.Fprintf(out, "  %-11s %s\n", cmd.Name(), cmd.Short)
		}
	}
	fmt.Fprintf(out, "\nFlags:\n%s\n", root.LocalFlags().FlagUsages())
	fmt.Fprintln(out, "`membridge help all` lists every command, and `membridge help COMMAND` explains one.")
}

func writeFullHelp(root *cobra.Command, sections []section) {
	out := root.OutOrStdout()
	for _, section := range sections {
		fmt.Fprintf(out, "%s:\n", section.title)
		for _, top := range section.all() {
			eachCommand(top, func(cmd *cobra.Command) {
				fmt.Fprintf(out, "  %-20s %s\n", strings.TrimPrefix(cmd.CommandPath(), "membridge "), cmd.Short)
			})
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, "`membridge help COMMAND` explains one, and `membridge completion SHELL` prints completions.")
}

// eachCommand visits a command, and then all that are under it.
func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, inner := range cmd.Commands() {
		eachCommand(inner, visit)
	}
}
