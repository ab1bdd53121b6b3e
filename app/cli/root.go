// Package cli is the command line. commands.go lists the commands; each calls the engine.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/store/projects"
	"membridge/engine/text/plain"
)

// Exit codes.
const (
	exitFailed = 1
	exitUsage  = 2
)

// app is what every command shares: the global flags and the standard streams.
type app struct {
	dir       string
	json, yes bool
	in        io.Reader
	out, err  io.Writer
	// command is the name of the one that runs, and allProjects its --all-projects.
	command     string
	allProjects bool
	// running is set once cobra has accepted the command line, so that errors before it are wrong usage.
	running bool
	// damaged is set when withSalvage found the database so.
	damaged bool
}

// usageError is a command line that makes no sense, or lacks consent.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("failed")

// Main runs the command in os.Args and returns the exit code.
func Main() int {
	a := &app{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	if programName() == "membridge-hook" {
		a.runHook(os.Args[1:])
		return 0
	}
	if len(os.Args) > 2 && os.Args[1] == "hook" && !strings.HasPrefix(os.Args[2], "-") {
		a.runHook(os.Args[2:])
		return 0
	}
	root := a.root()
	root.SetArgs(os.Args[1:])
	cmd, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	}
	fmt.Fprintln(a.err, "membridge:", plain.Lines(engine.Explain(err).Error()))
	if !a.running {
		fmt.Fprintf(a.err, "Run `%s --help` for usage.\n", cmd.CommandPath())
	}
	if !a.running || errors.As(err, new(usageError)) || errors.As(err, new(*memory.FieldError)) {
		return exitUsage
	}
	return exitFailed
}

const introduction = "MemBridge reads the transcripts that your coding agents already write, keeps one redacted\n" +
	"memory per project, and tells each agent what the others did.\n\n" +
	"Begin with `membridge start`, or try `membridge demo`."

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "membridge",
		Short:         "One shared memory for your coding agents",
		Long:          introduction,
		Version:       engine.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.dir, "dir", "", "use the store in this `folder` (default ~/.membridge)")
	flags.BoolVar(&a.json, "json", false, "print one JSON value")
	flags.BoolVarP(&a.yes, "yes", "y", false, "confirm without asking")
	sections := a.sections()
	for _, section := range sections {
		root.AddCommand(section.all()...)
	}
	addHelp(root, sections)
	root.SetOut(a.out)
	root.SetErr(a.err)
	return root
}

func (a *app) options() engine.Options {
	self, _ := os.Executable()
	return engine.Options{Dir: cmp.Or(a.dir, linkedStore()), CLI: self}
}

// group makes a command that only holds others, and for which anything else is wrong usage.
func (a *app) group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// plain makes a cobra RunE of a function that needs no store. Its context ends on Ctrl-C.
func (a *app) plain(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.running = true
		a.command = cmd.Name()
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
		return run(ctx, args)
	}
}

// withEngine makes a cobra RunE that opens the store for as long as the command runs.
func (a *app) withEngine(
	run func(ctx context.Context, eng *engine.Engine, args []string) error,
) func(*cobra.Command, []string) error {
	return a.plain(func(ctx context.Context, args []string) error {
		eng, err := engine.Open(a.options())
		if err != nil {
			return err
		}
		defer eng.Close()
		caller, err := a.caller()
		if err != nil {
			return err
		}
		if err := run(ctx, eng.For(caller), args); err != nil {
			return err
		}
		if eng.Env.Store(ctx).WasRefused() {
			a.warn("%s The state folder is read-only here, so this is as of the last sync.", notice("!"))
		}
		return nil
	})
}

// withSalvage is withEngine for the commands that must work with a damaged database.
func (a *app) withSalvage(
	run func(ctx context.Context, eng *engine.Engine, args []string) error,
) func(*cobra.Command, []string) error {
	return a.plain(func(ctx context.Context, args []string) error {
		eng, damaged, err := engine.Salvage(ctx, a.options())
		if err != nil {
			return err
		}
		defer eng.Close()
		a.damaged = damaged
		return run(ctx, eng, args)
	})
}

// projectFlag adds --project, with completion of project names.
func (a *app) projectFlag(cmd *cobra.Command, into *string, fallback string) {
	cmd.Flags().StringVarP(into, "project", "p", "", "a project's `path or name` (default: "+fallback+")")
	_ = cmd.RegisterFlagCompletionFunc("project", a.completeProjects)
}

func (a *app) completeProjects(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if eng, err := engine.Open(a.options()); err == nil {
		defer eng.Close()
		projects, _ := projects.List(eng.Env.Home(), eng.Env.Store(cmd.Context()))
		for _, p := range projects {
			names = append(names, plain.Line(p.Name))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
