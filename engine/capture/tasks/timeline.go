package tasks

import (
	"cmp"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
)

// Timeline is the turns of a task or a session, oldest first, with their sessions' summaries. It has at least one turn.
type Timeline struct {
	Turns       []store.TaskTurn
	Checkpoints []memory.Checkpoint
}

// LoadTimeline adds to some turns the summaries that were written during them.
func LoadTimeline(q store.Queries, turns []store.TaskTurn) (Timeline, error) {
	timeline := Timeline{Turns: turns}
	read := map[int64]bool{}
	for _, turn := range turns {
		if turn.DidSource != memory.Distilled || read[turn.SessionPK] {
			continue
		}
		read[turn.SessionPK] = true
		all, err := q.Checkpoints(turn.SessionPK)
		if err != nil {
			return timeline, err
		}
		for _, c := range all {
			if slices.ContainsFunc(turns, func(t store.TaskTurn) bool { return t.DidSource == memory.Distilled && t.Did == c.Did }) {
				timeline.Checkpoints = append(timeline.Checkpoints, c)
			}
		}
	}
	slices.SortStableFunc(timeline.Checkpoints, func(a, b memory.Checkpoint) int { return a.TS.Compare(b.TS) })
	return timeline, nil
}

// Last is the latest turn.
func (s Timeline) Last() store.TaskTurn { return s.Turns[len(s.Turns)-1] }

// Opening is the first turn whose ask names some work, or failing that the first that states anything.
func (s Timeline) Opening() store.TaskTurn {
	if i := slices.IndexFunc(s.Turns, func(t store.TaskTurn) bool { return lang.States(t.Ask) && !lang.IsChore(t.Ask) }); i >= 0 {
		return s.Turns[i]
	}
	return s.Turns[max(0, slices.IndexFunc(s.Turns, func(t store.TaskTurn) bool { return lang.States(t.Ask) }))]
}

// Goal is the opening ask, or where that states nothing, the plan or the steering.
func (s Timeline) Goal() string {
	opening := s.Opening()
	if lang.States(opening.Ask) {
		// An approved plan that opens a session comes after a line of the tool's.
		if at := strings.Index(opening.Ask, opening.Plan[:min(len(opening.Plan), 100)]); opening.Plan != "" && at >= 0 {
			return opening.Ask[at:]
		}
		return lang.WithoutCommand(opening.Ask)
	}
	if plan := s.Plan(); plan != "" {
		return plan
	}
	for _, said := range slices.Backward(s.Steering()) {
		if lang.States(said) {
			return said
		}
	}
	return opening.Ask
}

// Plan is the latest plan.
func (s Timeline) Plan() string {
	for _, turn := range slices.Backward(s.Turns) {
		if turn.Plan != "" {
			return turn.Plan
		}
	}
	return ""
}

// Steering is all else that the user said, newest first. An answer comes with its question.
func (s Timeline) Steering() (lines []string) {
	for _, turn := range slices.Backward(s.Turns) {
		for _, said := range slices.Backward(turn.Steering) {
			line := said.Text
			if said.Question != "" {
				line = plain.Shorten(said.Question, 100) + " " + line
			}
			lines = state.AppendNew(lines, line)
		}
	}
	return lines
}

// Summary is the latest checkpoint, which may be zero.
func (s Timeline) Summary() memory.Checkpoint {
	if len(s.Checkpoints) == 0 {
		return memory.Checkpoint{}
	}
	return s.Checkpoints[len(s.Checkpoints)-1]
}

// Commit is a commit with how many of the timeline's lines it holds.
type Commit struct {
	memory.TaskCommit
	at    int64
	lines int
}

// Commits lists them oldest first.
func (s Timeline) Commits() (commits []Commit) {
	for _, turn := range s.Turns {
		for _, tied := range turn.Git.Commits {
			i := slices.IndexFunc(commits, func(c Commit) bool { return c.Hash == tied.Hash })
			if i < 0 {
				i = len(commits)
				commits = append(commits, Commit{TaskCommit: memory.TaskCommit(tied.Commit), at: tied.At})
			}
			commits[i].lines += tied.Lines
		}
	}
	slices.SortStableFunc(commits, func(a, b Commit) int { return cmp.Compare(a.at, b.at) })
	return commits
}

// namedCommits are those whose subjects name some work. A subject that is repeated at once counts once.
func (s Timeline) namedCommits() []Commit {
	commits := slices.DeleteFunc(s.Commits(), func(c Commit) bool { return lang.IsChore(c.Subject) || isMerge(c.Subject) })
	return slices.CompactFunc(commits, func(a, b Commit) bool { return a.Subject == b.Subject })
}

// PlainCommits is Commits for the outside. It is never nil.
func (s Timeline) PlainCommits() []memory.TaskCommit {
	plain := []memory.TaskCommit{}
	for _, commit := range s.Commits() {
		plain = append(plain, commit.TaskCommit)
	}
	return plain
}

// PullRequest is the one that merged the work, or else the latest that it opened or was linked to. It may be zero.
func (s Timeline) PullRequest() (pr memory.PullRequest) {
	var merged memory.PullRequest
	var seen []memory.PullRequest
	worked := slices.ContainsFunc(s.Turns, didWork)
	for _, turn := range s.Turns {
		seen = append(seen, turn.PullRequests...)
		// Talk lands with its branch, though the work that it led to may have gone elsewhere.
		if worked && !didWork(turn) && merged.Number != 0 && merged.Number != turn.Git.PR {
			continue
		}
		if turn.Git.PR != 0 && (turn.Git.PRTitle != "" || merged.Title == "") {
			merged = memory.PullRequest{Number: turn.Git.PR, Title: turn.Git.PRTitle}
		}
	}
	pr = merged
	if pr.Number == 0 && len(seen) > 0 {
		pr.Number = seen[len(seen)-1].Number
	}
	for _, other := range slices.Backward(seen) {
		if other.Number == pr.Number {
			pr.URL = cmp.Or(pr.URL, other.URL)
			pr.Title = cmp.Or(pr.Title, other.Title)
		}
	}
	return pr
}
