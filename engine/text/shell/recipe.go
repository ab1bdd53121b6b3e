package shell

import (
	"path"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

const (
	// lookers change nothing, and movers move things about. Neither is particular to a project.
	lookers = "ls cat head tail grep egrep rg find fd wc sort uniq cut tr awk jq yq diff cmp tree stat file du df pwd cd " +
		"pushd popd echo printf true false test [ which type command whoami date sleep ps pgrep lsof less nl xxd od " +
		"hexdump strings basename dirname realpath readlink printenv set exit read wait column comm md5sum sha256sum " +
		"shasum base64 seq uname id man curl wget gh glab xargs tee open break continue return local trap mktemp uuidgen"
	movers = "git jj sed perl rm rmdir mv cp ln mkdir touch chmod chown kill pkill killall export unset source . " +
		"tar zip unzip ssh scp rsync patch apply_patch eval dd tmux claude codex gemini membridge"
	gitLooks = "status diff log show blame grep ls-files ls-tree rev-parse cat-file branch remote add commit push fetch stash"
	// Verbs that only ask something of a toolchain.
	askingVerbs  = "version doc env list ls view info show help why outdated tasks which where search ps logs inspect linters"
	interpreters = "python python3 py node ruby php sh bash zsh deno bun"
	maxWords     = 10
)

// Recipe is one step of a command line as someone else would run it.
type Recipe struct {
	// Dir is where the command's own `cd`s led, which may be "", relative or absolute.
	Command, Dir string
	IsCheck      bool
}

// Recipes lists the steps of a command line that are particular to a project.
func Recipes(command string) (recipes []Recipe) {
	dir, setup := "", ""
	for _, step := range Steps(command) {
		if step.Program() == "cd" && len(step.Words) == 2 {
			dir = entered(dir, step.Words[1])
		}
		if in("source .", step.Words[0]) {
			setup += spelled(step.Words) + " && "
		}
		if strings.ContainsAny(dir, "$~") || step.piped || !isProjectStep(step) || slices.ContainsFunc(strings.Fields(setup), isOneOff) {
			continue
		}
		isCheck := len(checksIn([]Step{step})) > 0
		words := lasting(step.Words)
		if isCheck {
			words = unnarrowed(step.Words)
		}
		words = slices.Concat(step.Variables, words)
		if len(words) > len(step.Variables) && len(words) <= maxWords && !slices.ContainsFunc(words, isOneOff) {
			recipes = append(recipes, Recipe{Command: setup + spelled(words), Dir: dir, IsCheck: isCheck})
		}
	}
	return recipes
}

func entered(dir, next string) string {
	if next = strings.ReplaceAll(next, `\`, "/"); path.IsAbs(next) || strings.Contains(next, ":/") {
		return next
	}
	return path.Join(dir, next)
}

func isProjectStep(step Step) bool {
	program, arguments := step.Program(), step.Words[1:]
	switch {
	case in(lookers, program) || in(movers, program) || step.Input != "":
		return false
	case slices.ContainsFunc(arguments, func(word string) bool { return in(inquiries, word) }):
		return false
	case in(interpreters, program) && (len(arguments) == 0 || in("-c -e -p -r - --eval eval", arguments[0])):
		return false
	case len(arguments) == 0:
		return true
	}
	// A wrapper does not make git or ls particular to a project.
	wrapsGit := slices.ContainsFunc(arguments[:min(len(arguments), 2)], func(word string) bool { return in("git gh", word) })
	onlyAsks := in(askingVerbs, arguments[0]) || in("cat grep rg find read", arguments[0]) || in("version status", arguments[len(arguments)-1])
	return !wrapsGit && !onlyAsks
}

// gap stands for the files that a command cannot do without.
const gap = "FILE"

// unnarrowed drops from a check what picks out a few tests, and what changes only how the run looks.
func unnarrowed(words []string) (kept []string) {
	// What comes before the first option names the runner, which in `python -m pytest` includes "-m".
	lead := len(words) - len(launched(Step{Words: words})) + 1
	lead = min(max(lead, 1), len(words))
	if in(interpreters, words[0]) && len(words) > 1 && words[1][0] != '-' {
		lead = 2
	}
	kept = slices.Clone(words[:lead])
	rest := withoutDisplay(words[lead:])
	// What follows "--" is for another program, so it has to stay there.
	if at := slices.Index(words[lead:], "--"); at >= 0 {
		rest = slices.Concat(withoutDisplay(words[lead:lead+at]), []string{"--"}, withoutDisplay(words[lead+at:]))
	}
	isTest := Purpose(formOf(Step{Words: words}).check.runner) == "test"
	for i := 0; i < len(rest); i++ {
		name, _, attached := strings.Cut(rest[i], "=")
		switch {
		case in(pickingValued, name) && !attached:
			i++
		case in(pickingValued, name) || in("--lf --last-failed -x", name):
		case !isTestFile(rest[i]) || in("-c --config --ignore --preload", kept[len(kept)-1]):
			kept = append(kept, rest[i])
		// A test runner finds its own files.
		case !isTest && kept[len(kept)-1] != gap:
			kept = append(kept, gap)
		}
	}
	if kept[len(kept)-1] == "--" {
		return kept[:len(kept)-1]
	}
	return kept
}

// pickingValued options pick tests by name, or say where a one-off's output goes.
const pickingValued = "-run -skip -k -t -g --grep --testNamePattern --test-name-pattern --tests --deselect -Dtest -o -coverprofile"

func isTestFile(word string) bool {
	file, _, _ := strings.Cut(word, ":")
	return word != "" && word[0] != '-' &&
		in(".go .py .js .mjs .cjs .jsx .ts .tsx .rb .rs .php .ex .exs .svelte .vue .sh .md", path.Ext(file))
}

// lasting keeps a command up to its first argument that is particular to one run.
func lasting(words []string) []string {
	for i, word := range words[1:] {
		runsIt := i == 0 && in(interpreters, words[0]) || i > 0 && words[i] == "run"
		if isOneOff(word) || isTestFile(word) && !runsIt || strings.ContainsAny(word, "@") {
			// What is left of `pip install requests` or `tool --id 7` would mislead.
			return nil
		}
	}
	if len(words) > 2 && in("add get install i remove uninstall", words[1]) && words[2][0] != '-' {
		return nil
	}
	return words
}

var oneOff = plain.Pattern(`[\s$~` + "`" + `]|\[redacted|(?:^|=)(?:/|[A-Za-z]:[/\\])|://|\d{3}|\b[0-9a-f]{7,}\b|…|^$`)

func isOneOff(word string) bool { return oneOff().MatchString(word) }

func spelled(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = quoted(word)
	}
	return strings.Join(words, " ")
}

// Changes lists the steps of a command line that may have changed something: neither looking nor checking.
func Changes(command string) (steps []string) {
	for _, step := range Steps(command) {
		if changes(step) {
			steps = append(steps, spelled(slices.Concat(step.Variables, step.Words)))
		}
	}
	return steps
}

func changes(step Step) bool {
	program, arguments := step.Program(), step.Words[1:]
	switch {
	case in("sed perl", program):
		return slices.ContainsFunc(arguments, func(word string) bool { return strings.HasPrefix(word, "-i") || word == "-pi" })
	case in("git jj", program):
		return firstOperand(arguments) < len(arguments) && !in(gitLooks, arguments[firstOperand(arguments)])
	}
	return in(movers, program) || isProjectStep(step) && len(checksIn([]Step{step})) == 0
}

// Attempt is what a command tried to do, as Settle compares it: its checks, or else its steps that do not just look.
func Attempt(command string) string {
	if key := Key(command); key != "" {
		return key
	}
	return strings.Join(doings(command), " && ")
}

func doings(command string) (steps []string) {
	for _, step := range Steps(command) {
		if !in(lookers, step.Program()) && step.Input == "" {
			steps = append(steps, spelled(step.Words))
		}
	}
	return steps
}

// Settle returns what is left of a failed attempt once a command has passed.
func Settle(attempt, passed string) string {
	if Key(attempt) != "" {
		return Unsettled(Key(passed), attempt)
	}
	done := doings(passed)
	left := slices.DeleteFunc(doings(attempt), func(step string) bool { return slices.Contains(done, step) })
	return strings.Join(left, " && ")
}
