package shell

import (
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

// CommitSubjects has an item for each `git commit` of a command, which is empty if its message is not there to read.
func CommitSubjects(command string) (subjects []string) {
	for _, step := range Steps(command) {
		verb, arguments := gitVerb(step)
		if verb == "commit" && !slices.Contains(arguments, "--dry-run") {
			subjects = append(subjects, subjectOf(commitMessage(arguments, step.Input)))
		}
	}
	return subjects
}

func gitVerb(step Step) (verb string, arguments []string) {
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
var messageOption = plain.Pattern(`(?s)^(?:-[aqsnve]*([mF])|--(message|file)(?:=|$))(.*)`)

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

var (
	branchName = plain.Pattern(`^\w[\w./+@-]*$`)
	// notBranch matches what `git checkout` is given besides branches: files, commits, tags and remote branches.
	notBranch = plain.Pattern(`\.[A-Za-z]\w*$|/$|^[0-9a-f]{7,40}$|HEAD$|^v\d+\.\d|^(?:origin|upstream)/`)
)

// SwitchedBranch reports whether a command runs `git checkout` or `git switch` and stays in its folder.
// The branch is the last that it names, if any.
func SwitchedBranch(command string) (branch string, switches bool) {
	for _, step := range Steps(command) {
		if step.Program() == "cd" || step.Program() == "pushd" {
			return "", false
		}
		if !step.runs("git", "checkout") && !step.runs("git", "switch") {
			continue
		}
		switches = true
		if name := branchArgument(step.Words[1], step.Words[2:]); branchName().MatchString(name) {
			branch = name
		}
	}
	return branch, switches
}

func branchArgument(verb string, arguments []string) string {
	var names []string
	for i, argument := range arguments {
		switch argument {
		case "-b", "-B", "-c", "-C", "--create", "--orphan":
			if i+1 < len(arguments) {
				return arguments[i+1]
			}
		case "--", "--detach", "-d", "-p", "--ours", "--theirs":
			return ""
		}
		if !strings.HasPrefix(argument, "-") {
			names = append(names, argument)
		}
	}
	if len(names) != 1 || verb == "checkout" && notBranch().MatchString(names[0]) {
		return ""
	}
	return names[0]
}

// UndoesChanges reports whether a command has git throw work away.
func UndoesChanges(command string) bool {
	return slices.ContainsFunc(Steps(command), func(s Step) bool {
		restores := s.runs("git", "restore") && len(s.Words) > 2 && !strings.HasPrefix(s.Words[2], "-")
		return restores || s.runs("git", "revert") || s.runs("git", "reset", "--hard") ||
			s.runs("git", "checkout", "--") || s.runs("git", "checkout", "HEAD", "--")
	})
}

// PullRequestTitle is the title that a command gives `gh pr create`, unless the shell computes it.
func PullRequestTitle(command string) string {
	for _, step := range Steps(command) {
		if !step.runs("gh", "pr", "create") {
			continue
		}
		for i, word := range step.Words {
			option, title, attached := strings.Cut(word, "=")
			if option != "--title" && option != "-t" {
				continue
			}
			if !attached && i+1 < len(step.Words) {
				word, title = step.Words[i+1], step.Words[i+1]
			}
			if slices.Contains(step.computedWords, word) {
				return ""
			}
			return title
		}
	}
	return ""
}

// runs reports whether a step runs a program with arguments that begin so.
func (s Step) runs(program string, first ...string) bool {
	return s.Program() == program && len(s.Words) > len(first) && slices.Equal(s.Words[1:1+len(first)], first)
}
