package transcript

import (
	"slices"
	"strings"

	"membridge/engine/text/shell"
)

const maxCommits = 100

var (
	commitLine    = lazyPattern(`(?m)^(?:Output: )?\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*)`)
	nothingStaged = lazyPattern(`(?m)^(?:nothing (?:added )?to commit|no changes added to commit)`)
	// notCommitted is what git and the usual hook runners say when a pipe or a later step hid the status.
	notCommitted = lazyPattern(`(?m)^(?:Aborting commit|fatal: |error: (?:pathspec|gpg failed|Committing is not)|` +
		`husky - .*(?:failed|exited)|- hook id: )`)
)

// Commit records a commit that the turn made.
func (b *Builder) Commit(commit Commit) {
	commit = Commit{Hash: bounded(commit.Hash, maxName), Subject: bounded(commit.Subject, maxName)}
	if turn := b.turn(); !slices.Contains(turn.Commits, commit) {
		turn.Commits = appendLatest(turn.Commits, commit, maxCommits)
	}
}

// commits believes git's own lines even if a later step failed. Without them it goes by the command.
func (s Shell) commits() (made []Commit) {
	if !strings.Contains(s.Command, "commit") || !strings.Contains(s.Command, "git") {
		return nil
	}
	subjects := commitSubjects(s.Command)
	if len(subjects) == 0 {
		return nil
	}
	output := s.text()
	for _, match := range commitLine().FindAllStringSubmatch(output, maxCommits) {
		made = append(made, Commit{Hash: match[1], Subject: strings.TrimSpace(match[2])})
	}
	if len(made) >= len(subjects) || s.Failed || s.Running || isRefused(s.Command, output) {
		return made
	}
	for _, subject := range subjects {
		printed := slices.ContainsFunc(made, func(c Commit) bool { return c.Subject == subject })
		if subject != "" && !printed {
			made = append(made, Commit{Subject: subject})
		}
	}
	return made
}

// isRefused reports whether a command's output says that it made no commit.
func isRefused(command, output string) bool {
	// A `git status` after a commit that was made also finds nothing to commit.
	empty := nothingStaged().MatchString(output) && !strings.Contains(command, " status")
	return empty || notCommitted().MatchString(output)
}

// commitSubjects has an item for each `git commit` of a command, which is empty if its message is not there to read.
func commitSubjects(command string) (subjects []string) {
	for _, step := range shell.Steps(command) {
		verb, arguments := gitVerb(step)
		if verb == "commit" && !slices.Contains(arguments, "--dry-run") {
			subjects = append(subjects, subjectOf(commitMessage(arguments, step.Input)))
		}
	}
	return subjects
}

func gitVerb(step shell.Step) (verb string, arguments []string) {
	if step.Program() != "git" {
		return "", nil
	}
	for i := 1; i < len(step.Words); i++ {
		switch word := step.Words[i]; {
		case word == "-C" || word == "-c" || word == "--git-dir" || word == "--work-tree":
			i++
		case !strings.HasPrefix(word, "-"):
			return word, step.Words[i+1:]
		}
	}
	return "", nil
}

// messageOption matches -m and -F, also after other letters, and their long forms. The value may be attached.
var messageOption = lazyPattern(`(?s)^(?:-[aqsnve]*([mF])|--(message|file)(?:=|$))(.*)`)

func commitMessage(arguments []string, input string) string {
	for i, argument := range arguments {
		match := messageOption().FindStringSubmatch(argument)
		if match == nil {
			continue
		}
		option, value := match[1]+match[2], match[3]
		if value == "" && i+1 < len(arguments) {
			value = arguments[i+1]
		}
		if option == "F" || option == "file" {
			return input
		}
		if strings.HasPrefix(value, "$") {
			return ""
		}
		return value
	}
	return ""
}

// subjectOf joins a message's first paragraph, as git does.
func subjectOf(message string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(message), "\n\n")
	return strings.ReplaceAll(strings.TrimSpace(paragraph), "\n", " ")
}
