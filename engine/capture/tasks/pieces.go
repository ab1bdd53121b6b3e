package tasks

import (
	"slices"
	"strings"

	"membridge/engine/store"
	"membridge/engine/text/lang"
)

// piece picks among a branch's open pieces of work, the latest last, for a session that comes to the branch.
// It returns nil if the session's work is something else.
func (g *grouper) piece(m *store.Member, open []*group) *group {
	var files []string
	commits := false
	for _, turn := range g.sessions[m.Session] {
		if turn.Branch == m.Branch {
			files = append(files, turn.Files...)
			commits = commits || turn.CommittedAt != 0
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for _, piece := range slices.Backward(open) {
		if piece.sharesFiles(files) {
			return piece
		}
	}
	latest := open[len(open)-1]
	if !lang.States(m.Ask) || countShared(topicWords(branchWords(m.Branch)), topicWords(m.Ask)) > 0 {
		return latest
	}
	// Until both have commits of their own, a session may well be a further step.
	if m.Logged || commits && len(files) > 0 && latest.committedBefore(m) {
		return nil
	}
	return latest
}

// sharesFiles asks for more than the one changelog or manifest that any work touches.
func (g *group) sharesFiles(files []string) bool {
	var own []string
	for _, m := range g.members {
		own = append(own, m.Files...)
	}
	slices.Sort(own)
	own = slices.Compact(own)
	return 3*countShared(files, own) > min(len(files), len(own))
}

func (g *group) committedBefore(next *store.Member) bool {
	return slices.ContainsFunc(g.members, func(m *store.Member) bool { return m.CommittedAt != 0 && m.CommittedAt < next.TS.UnixMilli() })
}

// pullRequest is the one that merged the group's latest edits, or 0.
func (g *group) pullRequest() int {
	for _, m := range slices.Backward(g.members) {
		if len(m.Files) > 0 && m.PR != 0 {
			return m.PR
		}
	}
	return 0
}

// topicWords are the words that say what a text is about, less any plural's "s".
func topicWords(text string) (words []string) {
	for _, word := range lang.Words(text) {
		if !lang.IsStopWord(word) && !lang.IsChore(word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	return words
}

func countShared(some, others []string) (count int) {
	for _, one := range some {
		if slices.Contains(others, one) {
			count++
		}
	}
	return count
}
