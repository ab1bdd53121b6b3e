package tasks

import (
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/text/lang"
)

// findReverts goes from the newest commit back, so that a revert which was itself reverted counts for nothing.
func (h *history) findReverts() {
	for i, revert := range slices.Backward(h.commits) {
		target := revert.reverted(h.commits[:i])
		if target == nil || revert.revertedBy != "" || target == revert.current() {
			continue
		}
		// Landed work stands until its revert lands too.
		if target.landing != nil && revert.current().landing == nil {
			continue
		}
		for _, c := range h.commits[:i] {
			if (c == target || c.landing == target) && !slices.ContainsFunc(h.commits[i+1:], c.isRedoneBy) {
				c.revertedBy = revert.current().Hash
			}
		}
	}
}

// reverted finds the commit that this one's message says it reverts. After a rebase or a squash, only the subject names it.
func (c *commit) reverted(earlier []*commit) *commit {
	subject, isNamed := strings.CutPrefix(squashedPR().ReplaceAllString(c.Subject, ""), "Revert ")
	if !isNamed && c.Reverts == "" {
		return nil
	}
	var named *commit
	for _, other := range earlier {
		if c.Reverts != "" && strings.HasPrefix(other.Hash, c.Reverts) {
			return other.current()
		}
		if subject == `"`+squashedPR().ReplaceAllString(other.Subject, "")+`"` || subject == `"`+other.Subject+`"` {
			named = other.current()
		}
	}
	return named
}

// isRedoneBy reports whether a later commit that stands brought most of the lines back.
func (c *commit) isRedoneBy(later *commit) bool {
	if later.revertedBy != "" || c.landing != nil && later.landing == nil {
		return false
	}
	back := slices.DeleteFunc(slices.Clone(c.lines), func(line uint32) bool { return !holds(later.lines, line) })
	return 2*len(back) > len(c.lines)
}

// withReverts marks an entry's commits. A teammate may know of a revert that has not reached this repository.
func (h *history) withReverts(state store.EntryGit) store.EntryGit {
	state.Commits = slices.Clone(state.Commits)
	for i, tied := range state.Commits {
		isTheirWord := state.Sent && tied.RevertedBy != "" && h.byHash[tied.RevertedBy] == nil
		if c := h.byHash[tied.Hash]; c != nil && !isTheirWord {
			state.Commits[i].RevertedBy = c.revertedBy
		}
	}
	return state
}

// RevertedBy is the commit that undid the timeline's work, or "" while any commit stands that is no chore and no revert of it.
func (s Timeline) RevertedBy() (hash string) {
	commits := s.PlainCommits()
	allAreChores := !slices.ContainsFunc(commits, func(c memory.TaskCommit) bool { return !lang.IsChore(c.Subject) })
	for _, c := range commits {
		isRevert := slices.ContainsFunc(commits, func(other memory.TaskCommit) bool { return other.RevertedBy == c.Hash })
		switch {
		case c.RevertedBy != "":
			hash = c.RevertedBy
		case !isRevert && (allAreChores || !lang.IsChore(c.Subject)):
			return ""
		}
	}
	return hash
}
