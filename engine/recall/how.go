package recall

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/projectdir"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/text/lang"
	"membridge/engine/text/search"
	"membridge/engine/text/shell"
)

const (
	// howEntries and briefEntries are how many of a project's latest entries its commands are learned from.
	howEntries   = 3000
	briefEntries = 400
	maxCommands  = 20
	maxVariants  = 2
	// A command that last worked a halfLife before the project's latest counts half as much.
	halfLife = 30 * 24 * time.Hour
	// A command that this many sessions ran is settled practice.
	settledSessions = 3
)

// How returns the commands that work in a project, best first: all of them, or those that answer a question.
func How(ctx context.Context, env *state.Env, projectRef, question string) (memory.KnownCommands, error) {
	answer := memory.KnownCommands{Commands: []memory.KnownCommand{}}
	if len(question) > maxQueryBytes {
		return answer, state.Invalid("a question takes up to %d KB of text", maxQueryBytes>>10)
	}
	r, p, checkout, err := projects.FindWithRules(ctx, env, projectRef)
	if errors.Is(err, projects.ErrNoProjectThere) {
		return answer, nil
	}
	if err != nil {
		return answer, err
	}
	reader := NewReader(r, checkout, "").At(projects.FolderMeant(projectRef, checkout))
	known, err := rankedCommands(ctx, env, r, p.ID, reader, howEntries)
	if err != nil {
		return answer, err
	}
	asked := askedWords(question)
	variants := map[string]int{}
	for _, k := range answering(known, asked) {
		isRare := k.Sessions == 1 && len(answer.Commands) > 0 && answer.Commands[0].Sessions >= settledSessions
		if !isRare && variants[family(k)] < maxVariants && len(answer.Commands) < maxCommands && mayOffer(checkout, k, asked) {
			variants[family(k)]++
			answer.Commands = append(answer.Commands, k)
		}
	}
	return answer, nil
}

// family is the same for commands that differ only in the packages or folders that they name.
func family(k memory.KnownCommand) string {
	words := strings.Fields(k.Command)
	lead := min(len(words), 2)
	rest := slices.DeleteFunc(words[lead:], func(word string) bool { return strings.Contains(word, "/") && words[1] != "run" })
	return strings.Join(slices.Concat([]string{k.Dir}, words[:lead], rest), " ")
}

func rankedCommands(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	project string,
	reader brief.Reader,
	entries int,
) ([]memory.KnownCommand, error) {
	known, err := env.Store(ctx).KnownCommands(project, entries)
	view := present.NewView(ctx, env, r)
	var latest time.Time
	for i, k := range known {
		view.Clean(&known[i].Command, &known[i].Dir)
		if k.LastOK.After(latest) {
			latest = k.LastOK
		}
	}
	worth := func(k memory.KnownCommand) float64 {
		// A check often fails and is still the right one, so failures cost a command half its worth at most.
		success := 1 - float64(k.Failures)/float64(2*k.Runs)
		return float64(k.Sessions) * success * math.Exp2(-float64(latest.Sub(k.LastOK))/float64(halfLife))
	}
	slices.SortFunc(known, func(a, b memory.KnownCommand) int {
		return cmp.Or(
			reader.CommandNearness(b)-reader.CommandNearness(a),
			cmp.Compare(worth(b), worth(a)),
			len(a.Command)-len(b.Command),
			strings.Compare(a.Command+a.Dir, b.Command+b.Dir),
		)
	})
	return known, err
}

// askedWords are what a question is about.
func askedWords(question string) []string {
	var words []string
	for _, term := range search.Subject(question).Terms {
		words = append(words, term...)
	}
	return slices.DeleteFunc(shell.Meaning(strings.Join(words, " ")), lang.IsHowWord)
}

// answering keeps the commands that hold most of the words asked, and at least half.
func answering(known []memory.KnownCommand, asked []string) (best []memory.KnownCommand) {
	most := (len(asked) + 1) / 2
	for _, k := range known {
		words := shell.Meaning(k.Command + " " + k.Dir)
		held := len(slices.DeleteFunc(slices.Clone(asked), func(word string) bool { return !slices.Contains(words, word) }))
		if held > most {
			most, best = held, nil
		}
		if held == most {
			best = append(best, k)
		}
	}
	return best
}

// mayOffer turns down a command whose script is gone, and a risky one unless the question names the risk.
func mayOffer(checkout string, k memory.KnownCommand, asked []string) bool {
	if checkout == "" {
		return false
	}
	folder := os.DirFS(filepath.Join(checkout, filepath.FromSlash(k.Dir)))
	if shell.IsGone(folder, k.Command) {
		return false
	}
	return !shell.IsRisky(folder, k.Command) || shell.IsRisky(folder, strings.Join(asked, " "))
}

// worksHere picks for the brief the best command of each purpose, less those that the user's own instructions name.
func worksHere(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	p store.Project,
	reader brief.Reader,
) (few []memory.KnownCommand, err error) {
	const most = 4
	known, err := rankedCommands(ctx, env, r, p.ID, reader, briefEntries)
	if err != nil {
		return nil, err
	}
	if len(known) == 0 {
		return nil, nil
	}
	instructions := projectdir.UsersText(reader.Checkout, append([]string{"AGENTS.md", "CLAUDE.md"}, r.TargetsOf(p)...))
	// Settled practice in a far folder says nothing against a command of a nearer one.
	settledAt := -1
	if i := slices.IndexFunc(known, func(k memory.KnownCommand) bool { return k.Sessions >= settledSessions }); i >= 0 {
		settledAt = reader.CommandNearness(known[i])
	}
	served := map[string]bool{}
	for _, k := range known {
		purpose := shell.Purpose(k.Command)
		settled := reader.CommandNearness(k) <= settledAt
		if purpose == "" && k.Sessions < settledSessions || k.Sessions == 1 && settled || served[purpose] ||
			!mayOffer(reader.Checkout, k, nil) {
			continue
		}
		served[purpose] = true
		if !strings.Contains(instructions, k.Command) {
			few = append(few, k)
		}
		if len(served) == most {
			break
		}
	}
	return few, nil
}
