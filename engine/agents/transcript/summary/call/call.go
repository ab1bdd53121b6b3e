// Package call finds the summaries in a shell command that a transcript records.
package call

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"membridge/engine/text/shell"
)

// What the command answers, when it could write to the store and when it could not.
const (
	Saved    = "Saved."
	Accepted = "Accepted. The state folder is read-only here, so it is saved from the agent's transcript, " +
		"if its text is written out in this command."
)

// hereString matches the call with a PowerShell here-string, as its argument or piped to it.
var hereString = sync.OnceValue(func() *regexp.Regexp {
	const (
		text = `@'\r?\n((?s:.*?))\r?\n'@`
		call = `(?:& *)?(?:['"][^\n]*?|[^\s'"]*)membridge(?:\.exe)?['"]? summary add`
	)
	return regexp.MustCompile(`(?m)(?:^|; *|-Command )(?:` + call + ` ` + text + `|` + text + ` *\| *` + call + `)`)
})

// InCommand returns the text of each summary that a shell command spells out, and whether it does nothing else.
func InCommand(command string) (texts []string, alone bool) {
	if !strings.Contains(command, " summary add") {
		return nil, false
	}
	command = strings.TrimSpace(command)
	for _, match := range hereString().FindAllStringSubmatch(command, -1) {
		texts = append(texts, match[1]+match[2])
		alone = match[0] == command
	}
	if texts != nil {
		return texts, alone
	}
	steps := shell.Steps(strings.TrimPrefix(command, "& "))
	for _, step := range steps {
		if text := inStep(step); text != "" {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) == 1 && len(steps) == 1
}

func inStep(step shell.Step) string {
	words := slices.DeleteFunc(slices.Clone(step.Words[1:]), func(word string) bool { return word == "--json" || word == "--" })
	if step.Program() != "membridge" || step.Computed || len(words) < 2 || words[0] != "summary" || words[1] != "add" {
		return ""
	}
	switch rest := words[2:]; {
	case len(rest) == 0:
		return step.Input
	case len(rest) == 1 && !strings.HasPrefix(rest[0], "-"):
		return rest[0]
	}
	return "" // it asks for help, or is meant for another store
}

// Succeeded reports whether a command that InCommand found summaries in got as far as saving them.
// Only when it did nothing else is its exit status the call's own.
func Succeeded(output string, alone, failed bool) bool {
	if strings.Contains(output, "nothing was saved") {
		return false
	}
	if alone {
		return !failed
	}
	return strings.Contains(output, Saved) || strings.Contains(output, Accepted) || strings.Contains(output, `"highlights":`)
}
