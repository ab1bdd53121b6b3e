package shell

import (
	"path"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

// check is one run of a runner, such as "go test" or "make lint".
type check struct {
	runner    string
	arguments []string
	// scripted is set when the runner is the project's own script, which may run anything.
	scripted bool
}

// Key is what makes two runs the same check: the checking steps of a command line, joined by " && ", without
// folders entered, variables, pipes, redirections, time limits and options for display. It is "" if there are none.
func Key(command string) string { return keyOf(checksIn(Steps(command))) }

func keyOf(checks []check) string {
	var steps []string
	for _, c := range checks {
		step := c.runner
		for _, argument := range c.arguments {
			step += " " + quoted(argument)
		}
		if !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, " && ")
}

func quoted(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\r\n'\"\\$`|&;<>()#*?[]{}!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func checksIn(steps []Step) (checks []check) {
	for _, step := range steps {
		step.Words = launched(step)
		inquires := slices.ContainsFunc(step.Words, func(word string) bool { return in(inquiries, word) })
		if len(step.Words) > 0 && !inquires {
			checks = append(checks, recognise(step)...)
		}
	}
	return checks
}

// launched drops what only finds the program, such as "npx" or "uv run".
func launched(step Step) []string {
	for len(step.Words) > 1 {
		program, rest := step.Program(), step.Words[1:]
		if strings.HasPrefix(program, "python") || program == "py" {
			program = "python"
		}
		verb, launches := launchers[program]
		switch {
		case program == "mise" && in("exec x", rest[0]) && slices.Contains(rest, "--"):
			rest = rest[slices.Index(rest, "--"):]
		case launches && in(verb, rest[0]):
			rest = rest[1:]
		case in("pnpm yarn bun", program) && in(checkers, rest[0]):
		case in("python node php sh bash", program) && isCheckScript(rest[0]):
			// A script keeps its folder, which tells it from a program.
			return slices.Concat([]string{"./" + path.Clean(rest[0])}, rest[1:])
		case program == "python" && rest[0] == "manage.py":
		case !in("npx bunx uvx php", program):
			return step.Words
		}
		step.Words = rest[firstOperand(rest):]
	}
	return step.Words
}

// firstOperand is the position of the first word that is neither an option nor an option's value.
func firstOperand(words []string) int {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") && !strings.HasPrefix(words[i], "+") && !isVariable(words[i]) {
			return i
		}
		if in(leadingValued, words[i]) {
			i++
		}
	}
	return len(words)
}

func isVariable(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	return assigns && name != "" && name[0] != '-' && !strings.ContainsAny(name, "/[ ")
}

func recognise(step Step) []check {
	program := step.Program()
	program = strings.TrimSuffix(program, ".bat")
	if usual, ok := aliases[program]; ok {
		program = usual
	}
	arguments := withoutDisplay(step.Words[1:])
	at := firstOperand(arguments)
	switch {
	case in(checkers, program):
		if at < len(arguments) && in("version help init install cache config linters", arguments[at]) {
			return nil
		}
		if at < len(arguments) && arguments[at] == "run" {
			return []check{{runner: program + " run", arguments: removed(arguments, at)}}
		}
		return []check{{runner: program, arguments: arguments}}
	case in(builders, program):
		return targets(program, arguments)
	case at < len(arguments) && in(verbs[program], arguments[at]):
		return []check{{runner: program + " " + arguments[at], arguments: removed(arguments, at)}}
	case slices.ContainsFunc(arguments, func(word string) bool { return in(checkOptions[program], word) }):
		return []check{{runner: program, arguments: arguments}}
	case in(scriptRunners, program):
		return namedScript(program, arguments)
	case strings.Contains(step.Words[0], "/") && isCheckScript(step.Words[0]):
		return []check{{runner: quoted("./" + path.Clean(step.Words[0])), arguments: arguments, scripted: true}}
	}
	return nil
}

func removed(words []string, at int) []string { return slices.Concat(words[:at], words[at+1:]) }

// targets gives a check for each checking target of a build tool, which with none builds.
func targets(program string, arguments []string) (checks []check) {
	var names, options []string
	for len(arguments) > 0 {
		at := firstOperand(arguments)
		options = append(options, arguments[:at]...)
		if at == len(arguments) {
			break
		}
		names, arguments = append(names, arguments[at]), arguments[at+1:]
	}
	if len(names) == 0 && in("make ninja rake", program) {
		return []check{{runner: program, arguments: options, scripted: true}}
	}
	for _, name := range names {
		if isCheckName(name) || name == "all" || program == "mvn" && in("package install", name) {
			checks = append(checks, check{program + " " + quoted(name), options, !in("mvn gradle", program)})
		}
	}
	return checks
}

func namedScript(program string, arguments []string) []check {
	at := firstOperand(arguments)
	if program == "yarn" && at+2 < len(arguments) && arguments[at] == "workspace" {
		arguments = slices.Concat(arguments[:at], []string{"--workspace"}, arguments[at+1:])
		at = firstOperand(arguments)
	}
	explicit := at < len(arguments) && in("run run-script task r", arguments[at])
	if explicit {
		arguments = removed(arguments, at)
		at = firstOperand(arguments)
	}
	if at == len(arguments) {
		return nil
	}
	name := arguments[at]
	if name == "t" {
		name = "test"
	}
	// `npm ci` installs.
	if !isCheckName(name) || name == "ci" && !explicit && !in("just task mise", program) {
		return nil
	}
	switch {
	case program == "deno":
		program += " task"
	case in("mise bun turbo", program) || program == "npm" && name != "test":
		program += " run"
	}
	return []check{{runner: program + " " + quoted(name), arguments: removed(arguments, at), scripted: true}}
}

func isCheckScript(file string) bool {
	name := path.Base(file)
	kind := path.Ext(name)
	isScript := in(".sh .py .js .mjs .ps1", kind) || kind == "" && strings.Contains(file, "/")
	inProject := !path.IsAbs(file) && !strings.ContainsAny(file, `$\`)
	return isScript && inProject && isCheckName(strings.TrimSuffix(name, kind))
}

// isCheckName goes by the words of a name such as "test:unit" or "compileDebugKotlin".
func isCheckName(name string) (isCheck bool) {
	for _, word := range nameWord().FindAllString(name, -1) {
		word = strings.ToLower(word)
		if in("watch dev serve start clean install setup", word) {
			return false
		}
		isCheck = isCheck || in(checkWords, word)
	}
	return isCheck
}

var nameWord = plain.Pattern(`[A-Z]?[a-z0-9]+|[A-Z]+`)

// withoutDisplay drops the options that change how a run looks or how long it may take, but not what it checks.
func withoutDisplay(words []string) (kept []string) {
	for i := 0; i < len(words); i++ {
		name, _, attached := strings.Cut(words[i], "=")
		switch {
		case in(displayValued, name) && !attached:
			i++
		case !in(display, name) && !in(displayValued, name):
			kept = append(kept, words[i])
		}
	}
	return kept
}
