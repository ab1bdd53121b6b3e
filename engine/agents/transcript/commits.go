package transcript

import (
	"slices"
	"strings"

	"membridge/engine/text/plain"
	"membridge/engine/text/shell"
)

const maxCommits = 100

var (
	commitLine    = plain.Pattern(`(?m)^(?:Output: )?\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*)`)
	nothingStaged = plain.Pattern(`(?m)^(?:nothing (?:added )?to commit|no changes added to commit)`)
	// notCommitted is what git and the usual hook runners say when a pipe or a later step hid the status.
	notCommitted = plain.Pattern(`(?m)^(?:Aborting commit|fatal: |error: (?:pathspec|gpg failed|Committing is not)|` +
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
	subjects := shell.CommitSubjects(s.Command)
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
