package team

import (
	"cmp"
	"slices"
	"time"

	"membridge/engine/capture/tasks"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

const sharedCommits = 20

// sharedTask is a task, as far as its turns may be shared.
type sharedTask struct {
	turns  []store.TaskTurn
	status memory.TaskStatus
}

// addWork gives an entry its part in a task, and the errors that it fixed.
func (p *packer) addWork(shared *memory.SharedEntry, e store.Entry, text func(string, int) string) {
	fixes, err := recall.FixesMadeIn(p.store, e.PK, p.mayShareTurn)
	p.fail(err)
	for _, fix := range fixes {
		for i, file := range fix.Files {
			fix.Files[i] = text(state.LocalPath(file), sharedLine)
		}
		shared.Fixes = append(shared.Fixes, fix)
	}
	task := p.task(e)
	if len(task.turns) == 0 {
		return
	}
	turn, err := p.store.TurnOf(e.PK)
	if err != nil {
		p.fail(err)
		return
	}
	work := workOf(turn, task)
	if task.turns[len(task.turns)-1].PK == e.PK {
		title, topic, err := tasks.SharedTitle(p.store, task.turns)
		p.fail(err)
		work.Title = title.Text
		work.TitleSource = title.Source
		work.Branch = topic
		work.Status = task.status
	}
	shared.Work = store.RedactWork(work, text)
}

func workOf(turn store.TaskTurn, task sharedTask) memory.SharedWork {
	work := memory.SharedWork{Task: turn.TaskID}
	first := slices.IndexFunc(task.turns, func(t store.TaskTurn) bool { return t.SessionPK == turn.SessionPK })
	work.Carries = first > 0 && task.turns[first].PK == turn.PK && tasks.IsUsualTrunk(turn.Branch)
	switch {
	case turn.Git.AsOf == 0 && len(turn.Files) > 0 && task.status == memory.TaskOpen:
		work.Edits = string(store.EditsDirty)
	case turn.Git.EditState != store.EditsNothing:
		work.Edits = string(turn.Git.EditState)
	}
	if turn.Git.LandedAt != 0 {
		work.LandedAt = time.UnixMilli(turn.Git.LandedAt).UTC()
	}
	for _, commit := range turn.Git.Commits[max(0, len(turn.Git.Commits)-sharedCommits):] {
		work.Commits = append(work.Commits, memory.SharedCommit{TaskCommit: memory.TaskCommit(commit.Commit), TS: time.UnixMilli(commit.At).UTC()})
	}
	if pr := (tasks.Timeline{Turns: []store.TaskTurn{turn}}).PullRequest(); pr.Number != 0 {
		work.PullRequest = &pr
	}
	return work
}

// task has no turns until the entry has been given to one.
func (p *packer) task(e store.Entry) sharedTask {
	pk, status, err := p.store.TaskOf(e.PK)
	p.fail(err)
	if known, ok := p.tasks[pk]; ok || pk == 0 {
		return known
	}
	turns, err := p.store.TaskTurns(pk)
	p.fail(err)
	task := sharedTask{status: status}
	name := ""
	for _, turn := range turns {
		isOld := turn.TS.Before(p.links[e.ProjectID].Since)
		if !turn.Remote && !p.mayShareTurn(turn) {
			continue
		}
		name = cmp.Or(name, turn.Name)
		if turn.Remote || isOld {
			continue
		}
		// A summary speaks for its whole session.
		whole := store.Entry{Entry: turn.Entry, PK: turn.PK, SessionPK: turn.SessionPK}
		if turn.DidSource == memory.Distilled && !p.staysWithin(whole, p.store.SessionFootprints) {
			turn.DidSource = memory.Harvested
		}
		task.turns = append(task.turns, turn)
	}
	if len(task.turns) > 0 {
		task.turns[0].Name = name
	}
	p.tasks[pk] = task
	return task
}

func (p *packer) mayShareTurn(turn store.TaskTurn) bool {
	entry, found, err := p.store.Entry(turn.ID)
	p.fail(err)
	return found && p.mayShare(entry)
}

// hasTitle reports whether an item's body names its task.
func hasTitle(body any) bool {
	entry, isEntry := body.(memory.SharedEntry)
	return isEntry && entry.Work != nil && entry.Work.Title != ""
}
