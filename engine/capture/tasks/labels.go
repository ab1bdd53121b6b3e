package tasks

import (
	"cmp"
	"fmt"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
)

// labels gives each turn the names by which a search should find it. The task's own go to its main turn.
func (s Timeline) labels(task store.Task, words []string) map[int64]string {
	names := map[int64][]string{}
	// A commit goes to the turn of each session that wrote most of it.
	type share struct {
		session int64
		hash    string
	}
	most := map[share]int{}
	for _, turn := range s.Turns {
		for _, commit := range turn.Git.Commits {
			key := share{turn.SessionPK, commit.Hash}
			most[key] = max(most[key], commit.Lines)
		}
	}
	for _, turn := range s.Turns {
		names[turn.PK] = nil
		for _, commit := range turn.Git.Commits {
			if key := (share{turn.SessionPK, commit.Hash}); commit.Lines == most[key] {
				names[turn.PK] = append(names[turn.PK], commit.Subject)
				most[key] = -1
			}
		}
	}
	main := s.mainSession()
	lead := cmp.Or(main.tellingTurn().PK, main.Turns[0].PK)
	// A title that is the user's ask, or a commit's subject, is found already.
	if task.TitleSource != "goal" && task.TitleSource != "commit" {
		names[lead] = append(names[lead], task.Title)
	}
	names[lead] = append(names[lead], words...)
	if task.DidSource == memory.Modelled {
		names[lead] = append(names[lead], task.Did)
	}
	if !task.OnTrunk {
		names[lead] = append(names[lead], task.Branch)
	}
	if task.PR != nil {
		names[lead] = append(names[lead], fmt.Sprint("PR ", *task.PR))
	}
	labels := map[int64]string{}
	for pk, list := range names {
		labels[pk] = strings.Join(list, "\n")
	}
	return labels
}
