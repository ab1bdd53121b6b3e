package shell

import (
	"path"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

// maxLead is how many words of an unknown wrapper may stand before a check.
const maxLead = 5

// form is a step, split into what it does and how that was started.
type form struct {
	Step
	// dir is where it ran, and setup is what its command line had sourced or exported by then.
	dir, setup string
	// lead holds variables, wrappers and launchers, and core the program that does the work with its arguments.
	lead, core []string
	// check has no runner if the step checks nothing.
	check check
}

func formOf(step Step) form {
	f := form{Step: step, core: launched(step)}
	if len(f.core) == 0 {
		f.core = step.Words
	}
	for i := 0; i < min(len(step.Words), maxLead) && !isCommon(step.Program()); i++ {
		rest := Step{Words: step.Words[i:]}
		if checks := checksIn([]Step{rest}); len(checks) > 0 {
			f.core, f.check = launched(rest), checks[0]
			break
		}
		// What follows such a verb is a package's name, and does not run.
		if in("install i add remove uninstall update upgrade", step.Words[i]) || in(askingVerbs, step.Words[i]) {
			break
		}
	}
	f.lead = slices.Concat(step.Variables, step.wrapping, step.Words[:len(step.Words)-len(f.core)])
	f.lead = slices.DeleteFunc(f.lead, func(word string) bool { return word == "env" })
	return f
}

func isCommon(program string) bool { return in(lookers, program) || in(movers, program) }

// first is the program that the shell has to find.
func (f form) first() string {
	words := slices.Concat(f.lead, f.core)
	return words[max(0, slices.IndexFunc(words, func(word string) bool { return !isVariable(word) }))]
}

var verb = plain.Pattern(`^[a-z][a-z0-9:_-]*$`, `^[\w./-]+\.(?:py|sh|js|mjs|ts|rb)$`)

// name is the program with its verbs, such as "gh pr diff".
func (f form) name() string {
	program := path.Base(f.core[0])
	arguments, most := f.core[1:], 2
	switch {
	case f.check.runner != "":
		return f.check.runner
	case program == "git":
		arguments, most = arguments[firstOperand(arguments):], 1
	case isCommon(program) && !in("gh glab", program):
		most = 0
	}
	words := []string{program}
	for _, word := range arguments[:min(len(arguments), most)] {
		if !verb().MatchString(word) {
			break
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// String is how the step was started, without what it was run on.
func (f form) String() string {
	name := f.name()
	if strings.Contains(f.core[0], "/") && !strings.Contains(name, "/") {
		_, verbs, _ := strings.Cut(name, " ")
		name = quoted(f.core[0]) + " " + verbs
	}
	text := strings.TrimSpace(f.setup + strings.TrimSpace(spelled(f.lead)+" "+name))
	if f.dir != "." {
		return "cd " + quoted(f.dir) + " && " + text
	}
	return text
}

// inquires reports whether it only asks for help or a version, which says little of how it would run.
func (f form) inquires() bool {
	return slices.ContainsFunc(f.core, func(word string) bool { return in(inquiries, word) })
}

// anywhere is the form for an error that no folder has a part in.
func (f form) anywhere() form {
	f.dir = "."
	return f
}

// added lists the options, with their values, that it has and another form has not.
func (f form) added(other form) (words []string) {
	takes := false
	for _, word := range withoutDisplay(f.core[1:]) {
		isOption, isNew := strings.HasPrefix(word, "-"), !slices.Contains(other.core, word)
		if isNew && (isOption || takes) {
			words = append(words, word)
		}
		takes = isNew && isOption && !strings.Contains(word, "=")
	}
	return words
}

// options are those that it was given, without their values.
func (f form) options() (names []string) {
	for _, word := range f.core[1:] {
		if name, _, _ := strings.Cut(word, "="); option().MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

var option = plain.Pattern(`^--?[A-Za-z][\w-]*$`)

// patternKind says why a word that the shell would expand was not meant for it. It is "" for a true wildcard.
func (f form) patternKind(word string) string {
	at := slices.Index(f.Words, word)
	switch {
	case strings.HasPrefix(word, "-") || at > 0 && in("-name -iname -path -g --glob --include --exclude", f.Words[at-1]):
		return "option"
	case strings.Contains(word, "*"):
		return ""
	case strings.Contains(word, "["):
		return "brackets"
	}
	return "query"
}

// A habit is one thing about a form that can be wrong. Its failures and successes are counted together.
func patternHabit(kind string) string         { return "pattern " + kind }
func programHabit(program string) string      { return "program " + program }
func (f form) optionHabit(name string) string { return "option " + f.name() + " " + name }
func (f form) targetHabit(name string) string { return "target " + f.name() + " " + name }
func (f form) startHabit() string             { return "start " + f.String() }

func isPatternHabit(habit string) bool { return strings.HasPrefix(habit, patternHabit("")) }

func (f form) habits() []string {
	var habits []string
	if !f.inquires() {
		habits = append(habits, f.startHabit())
	}
	if f.setup == "" && !strings.Contains(spelled(f.lead), "PATH=") {
		habits = append(habits, programHabit(f.first()))
	}
	for _, word := range f.patterns {
		habits = append(habits, patternHabit(f.patternKind(word)))
	}
	for _, name := range f.options() {
		habits = append(habits, f.optionHabit(name))
	}
	if scope := f.check.scope(); f.check.runner != "" && len(scope.widening) == 0 {
		for _, target := range scope.targets {
			habits = append(habits, f.targetHabit(strings.TrimSuffix(target, "/...")))
		}
	}
	return habits
}

// doesJobOf reports whether two forms do the same work, however they were started.
func (f form) doesJobOf(other form) bool {
	a, b := f.check, other.check
	switch {
	case a.runner == "" || b.runner == "":
		return endsWith(f.core, other.core) || endsWith(other.core, f.core)
	case len(a.scope().narrowing) > len(b.scope().narrowing):
		return false
	case a.scripted && b.scripted:
		return lastWord(a.runner) == lastWord(b.runner)
	}
	return a.runner == b.runner || a.runsAllOf(b) || b.runsAllOf(a)
}

func endsWith(words, end []string) bool {
	return len(end) > 0 && len(words) >= len(end) && slices.Equal(words[len(words)-len(end):], end)
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
