package tasks

import (
	"membridge/engine/store"
	"membridge/engine/system/git"
)

// SharedTitle names a task from the turns of it that may go to a team, and gives its branch unless that is a trunk.
// It owes nothing to a plan, to steering or to a tool's title.
func SharedTitle(q store.Queries, turns []store.TaskTurn) (title Title, topic string, err error) {
	repo, err := q.Repo(turns[0].ProjectID)
	if err != nil {
		return title, "", err
	}
	timeline, err := LoadTimeline(q, turns)
	if err != nil {
		return title, "", err
	}
	timeline, err = timeline.withoutPlanAsks().withOwnNames(q)
	if err != nil {
		return title, "", err
	}
	for i, turn := range timeline.Turns {
		timeline.Turns[i].ToolTitle = ""
		timeline.Turns[i].CustomTitle = false
		if !branches(repo).isTrunk(turn.Branch) {
			topic = turn.Branch
		}
	}
	return timeline.TaskTitle(topic, true), topic, nil
}

// sentTitle is what the teammate who did the main work calls the task, or the name that any teammate gave it.
func (s Timeline) sentTitle() (title Title) {
	main := s.mainSession().Turns[0]
	for _, turn := range s.Turns {
		isMain := main.Remote && turn.Author == main.Author
		if turn.Work.Title != "" && (turn.Work.TitleSource == "user" || isMain && title.Source != "user") {
			title = Title{turn.Work.Title, turn.Work.TitleSource}
		}
	}
	return title
}

// madeByTeammate lets the commits that a teammate named be looked for as the user's own are.
func madeByTeammate(history store.EntryGit) (made []store.MadeCommit) {
	for _, commit := range history.Commits {
		subject := squashedPR().ReplaceAllString(commit.Subject, "")
		made = append(made, store.MadeCommit{Hash: commit.Hash, Subject: git.HashName(subject)})
	}
	return made
}

// IsUsualTrunk reports whether a branch is a trunk by its name alone.
func IsUsualTrunk(branch string) bool { return branches{}.isTrunk(branch) }
