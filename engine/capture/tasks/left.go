package tasks

import (
	"slices"
	"strings"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
	"membridge/engine/text/shell"
)

// Todos returns the open and the finished items of the latest list that an agent kept, after those logged by hand.
func (s Timeline) Todos() (open, done []string) {
	lists := map[int64][]memory.Todo{}
	var latest int64
	for _, turn := range s.Turns {
		if turn.SessionPK != latest && turn.State == memory.Done && len(turn.Git.Commits) > 0 {
			open = slices.DeleteFunc(open, func(step string) bool { return takesUp(turn, step) })
			lists[latest] = afterCommit(lists[latest], turn)
		}
		if turn.DidSource == memory.Logged {
			for _, todo := range turn.Todos {
				open = state.AppendNew(open, todo.Text)
			}
		} else if len(turn.Todos) > 0 {
			latest = turn.SessionPK
			lists[latest] = transcript.MergeTodos(lists[latest], turn.Todos)
		}
	}
	for _, todo := range lists[latest] {
		if todo.Done {
			done = state.AppendNew(done, todo.Text)
		} else {
			open = state.AppendNew(open, todo.Text)
		}
	}
	return open, done
}

// afterCommit is a list once another session, which cannot tick it, has finished a turn and committed.
// The steps that the turn names are done. If it names none, what is left is no longer known.
func afterCommit(list []memory.Todo, turn store.TaskTurn) []memory.Todo {
	list = slices.Clone(list)
	named := false
	for i, todo := range list {
		if !todo.Done && takesUp(turn, todo.Text) {
			list[i].Done = true
			named = true
		}
	}
	if named && lang.States(turn.Ask) {
		return list
	}
	return slices.DeleteFunc(list, func(todo memory.Todo) bool { return !todo.Done })
}

// takesUp reports whether a turn's ask and commits have most of a step's words.
func takesUp(turn store.TaskTurn, step string) bool {
	text := turn.Ask
	for _, commit := range turn.Git.Commits {
		text += "\n" + commit.Subject
	}
	words := topicWords(step)
	return 2*countShared(words, topicWords(text)) > len(words)
}

// PlanSteps returns the latest plan's unticked boxes. Nobody ticks a plan as it is carried out,
// so they count only until a turn has finished some edits after it, or an agent has kept a list of its own.
func (s Timeline) PlanSteps() (steps []string) {
	for _, turn := range slices.Backward(s.Turns) {
		if len(turn.Todos) > 0 || turn.State == memory.Done && len(turn.Files) > 0 && turn.Plan == "" {
			return nil
		}
		if turn.Plan == "" {
			continue
		}
		for line := range strings.Lines(turn.Plan) {
			if step, open := strings.CutPrefix(strings.TrimLeft(line, " \t-*+0123456789."), "[ ]"); open {
				steps = state.AppendNew(steps, strings.TrimSpace(step))
			}
		}
		return steps
	}
	return nil
}

// Failure is the last check that failed and has not passed since. With no such check, it is a command that failed
// as the last thing in a turn that stopped short.
func (s Timeline) Failure() (failure memory.Command, found bool) {
	var passed []string
	for i, turn := range slices.Backward(s.Turns) {
		for _, command := range slices.Backward(turn.Commands) {
			key := shell.Key(command.Text)
			switch {
			case key == "" || command.Unknown:
			case !command.Failed:
				passed = append(passed, key)
			case stillFailing(key, passed) != "":
				command.Text = stillFailing(key, passed)
				return command, true
			}
		}
		// A failure from before work that was finished and committed is history.
		if turn.State == memory.Done && len(turn.Git.Commits) > 0 || len(s.Turns)-i >= failureTurns {
			break
		}
	}
	last := s.Last()
	if n := len(last.Commands); n > 0 && last.Commands[n-1].Failed && last.State != memory.Done {
		return last.Commands[n-1], true
	}
	return memory.Command{}, false
}

// stillFailing is the part of a failed check that no later run has passed.
func stillFailing(failed string, passed []string) string {
	for _, later := range passed {
		if failed = shell.Unsettled(later, failed); failed == "" {
			break
		}
	}
	return failed
}

// failureTurns is how many turns back a failure can still stand.
const failureTurns = 12

// left lists what is left in full, and then without what came from a plan or an error's lines.
func (s Timeline) left() (all, bare []string) {
	todos, _ := s.Todos()
	short := func(lines []string) []string {
		lines = slices.Clone(lines[:min(len(lines), maxLeft)])
		for i := range lines {
			lines[i] = plain.Shorten(lines[i], 200)
		}
		return lines
	}
	all = short(slices.Concat(todos, s.PlanSteps()))
	bare = short(todos)
	if failure, found := s.Failure(); found {
		fails := memory.FailsPrefix + plain.Shorten(failure.Text, 120)
		bare = append(bare, fails)
		if failure.Error != "" {
			fails += ": " + plain.Shorten(strings.Join(strings.Fields(failure.Error), " "), 200)
		}
		all = append(all, fails)
	}
	return append([]string{}, all...), bare
}

const maxLeft = 12
