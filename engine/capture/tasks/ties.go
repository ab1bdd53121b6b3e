package tasks

import (
	"slices"
	"time"

	"membridge/engine/store"
	"membridge/engine/system/git"
	"membridge/engine/text/lang"
)

const (
	// clockSlack allows for a commit's time being in whole seconds, and for a transcript's last lines being late.
	clockSlack = 2 * time.Minute
	// editsLast is how long after an edit a commit can still be of it.
	editsLast = 30 * 24 * time.Hour
	// sameSitting is the same, for an edit that is known by its file alone.
	sameSitting = 12 * time.Hour
	// justAfter is the same, for a turn that is known by its branch alone.
	justAfter = 30 * time.Minute
	// A line that more sessions than this wrote, or more commits added, is boilerplate.
	commonInSessions = 4
	commonInCommits  = 10
)

// matcher ties commits to the entries whose commands made them or whose edits they hold.
type matcher struct {
	*history
	edits []store.Edit
	// writers lists the edits that added each line, and editors those that changed each file, oldest first.
	writers, editors map[uint32][]int
	common           map[uint32]bool
	// onTopic lists the edits of each branch, oldest first.
	onTopic map[string][]int
	// landedIn is the first commit that brought each line to the default branch since an edit wrote it.
	landedIn map[uint32][]*commit
	// ties holds, for each edit, how many of its lines each commit has.
	ties []map[*commit]int
}

func newMatcher(h *history, edits []store.Edit) *matcher {
	m := &matcher{
		history:  h,
		edits:    edits,
		writers:  map[uint32][]int{},
		editors:  map[uint32][]int{},
		common:   map[uint32]bool{},
		onTopic:  map[string][]int{},
		landedIn: map[uint32][]*commit{},
		ties:     make([]map[*commit]int, len(edits)),
	}
	for i, edit := range edits {
		m.onTopic[edit.Branch] = append(m.onTopic[edit.Branch], i)
		for _, line := range edit.Lines {
			m.writers[line] = append(m.writers[line], i)
		}
		for _, file := range edit.Files {
			if !edit.Remote {
				m.editors[git.HashName(file)] = append(m.editors[git.HashName(file)], i)
			}
		}
	}
	for line, writers := range m.writers {
		if len(writers) > commonInSessions && m.countSessions(writers) > commonInSessions {
			m.common[line] = true
		}
	}
	added := map[uint32]int{}
	for _, c := range h.commits {
		for _, line := range c.lines {
			if c.replacedBy != nil {
				break
			}
			added[line]++
			if added[line] > commonInCommits {
				m.common[line] = true
			}
			if c.landing != nil && m.writers[line] != nil {
				m.landedIn[line] = append(m.landedIn[line], c)
			}
		}
	}
	return m
}

func (m *matcher) countSessions(edits []int) int {
	sessions := map[int64]bool{}
	for _, i := range edits {
		sessions[m.edits[i].Session] = true
	}
	return len(sessions)
}

// tieAll leaves out the commits for which skip is true.
func (m *matcher) tieAll(skip func(*commit) bool) {
	made := m.madeBy()
	origins := m.origins()
	for _, c := range m.commits {
		if skip(c) {
			continue
		}
		maker, isMade := made(c)
		if isMade {
			m.tie(maker, c, 0)
		}
		hits, telling := m.lineHits(c)
		if m.tieByLines(c, hits, telling) || isMade || m.tieByFiles(c, hits, telling) {
			continue
		}
		m.tieByBranch(c, origins[c], hits)
	}
}

func (m *matcher) tie(edit int, c *commit, lines int) {
	if m.ties[edit] == nil {
		m.ties[edit] = map[*commit]int{}
	}
	m.ties[edit][c.current()] = max(m.ties[edit][c.current()], lines)
}

// madeBy returns a way to find the edit whose own command made a commit, before any amending or rebasing.
func (m *matcher) madeBy() func(*commit) (int, bool) {
	const shortest = 7
	byHash := map[string]int{}
	bySubject := map[uint32][]int{}
	for i, edit := range m.edits {
		for _, made := range edit.Made {
			if len(made.Hash) >= shortest {
				byHash[made.Hash[:shortest]] = i
			}
			bySubject[made.Subject] = append(bySubject[made.Subject], i)
		}
	}
	return func(c *commit) (int, bool) {
		if i, ok := byHash[c.Hash[:shortest]]; ok {
			return i, true
		}
		subject := squashedPR().ReplaceAllString(c.Subject, "")
		for _, i := range slices.Backward(bySubject[git.HashName(subject)]) {
			edit := m.edits[i]
			during := c.Authored.After(edit.TS.Add(-clockSlack)) && c.Authored.Before(edit.ActiveAt.Add(clockSlack))
			if during || m.precedes(edit, c) && !lang.IsChore(subject) {
				return i, true
			}
		}
		return 0, false
	}
}

func (m *matcher) precedes(edit store.Edit, c *commit) bool {
	return edit.TS.Before(c.Committed.Add(time.Second)) && c.Committed.Sub(edit.ActiveAt) < editsLast
}

// lineHits counts the commit's lines by the edit that last wrote each, and those of its lines that tell anything.
func (m *matcher) lineHits(c *commit) (hits map[int]int, telling int) {
	hits = map[int]int{}
	for _, line := range c.lines {
		if m.common[line] {
			continue
		}
		telling++
		writer := -1
		for _, i := range m.writers[line] {
			// A rebase keeps the time at which a commit was written, and an amendment adds later edits to it.
			if m.precedes(m.edits[i], c) && (writer < 0 || m.edits[i].TS.Before(c.Authored.Add(time.Second))) {
				writer = i
			}
		}
		if writer >= 0 && !m.hadLanded(line, m.edits[writer], c) {
			hits[writer]++
		}
	}
	return hits, telling
}

// hadLanded reports whether an edit's line was already on the default branch, so that a commit only moves or copies it.
func (m *matcher) hadLanded(line uint32, edit store.Edit, c *commit) bool {
	return slices.ContainsFunc(m.landedIn[line], func(other *commit) bool {
		return other != c && m.precedes(edit, other) && other.landing.Committed.Before(c.Authored)
	})
}

// tieByLines ties each session that wrote a fair part of the commit, or much of whose own edit is in it.
func (m *matcher) tieByLines(c *commit, hits map[int]int, telling int) (tied bool) {
	bySession := map[int64]int{}
	mostlyIn := map[int64]bool{}
	for i, count := range hits {
		bySession[m.edits[i].Session] += count
		if count >= 3 && 2*count >= len(m.edits[i].Lines) {
			mostlyIn[m.edits[i].Session] = true
		}
	}
	for i, count := range hits {
		total := bySession[m.edits[i].Session]
		if 2*total >= telling || total >= 3 && 5*total >= telling || mostlyIn[m.edits[i].Session] {
			m.tie(i, c, count)
			tied = true
		}
	}
	return tied
}

// tieByFiles is for edits whose lines are not known, and commits that add none: it goes by who last changed the files.
func (m *matcher) tieByFiles(c *commit, hits map[int]int, telling int) (tied bool) {
	bySession := map[int64][]int{}
	for _, file := range c.files {
		for _, i := range slices.Backward(m.editors[file]) {
			edit := m.edits[i]
			if edit.TS.After(c.Authored.Add(time.Second)) {
				continue
			}
			silent := len(edit.Lines) == 0 || telling <= 2 || hits[i] > 0
			if silent && c.Authored.Sub(edit.ActiveAt) < sameSitting && !m.isCommitted(i, file) {
				bySession[edit.Session] = append(bySession[edit.Session], i)
			}
			break
		}
	}
	for _, edits := range bySession {
		if 2*len(edits) < len(c.files) {
			continue
		}
		for _, i := range edits {
			m.tie(i, c, 1)
		}
		tied = true
	}
	return tied
}

// tieByBranch is for changes that no transcript shows, such as a script's or a formatter's: the commit was made on
// a topic branch while one session was at work there, or just after, or has a few lines that the session wrote there.
func (m *matcher) tieByBranch(c *commit, branch string, hits map[int]int) {
	if branch == "" || len(c.Parents) != 1 {
		return
	}
	latest := -1
	for _, i := range m.onTopic[branch] {
		edit := m.edits[i]
		if edit.TS.After(c.Authored) || c.Authored.Sub(edit.ActiveAt) > justAfter && hits[i] < 2 {
			continue
		}
		if latest >= 0 && m.edits[latest].Session != edit.Session {
			return
		}
		latest = i
	}
	if latest >= 0 {
		m.tie(latest, c, 0)
	}
}

func (m *matcher) isCommitted(edit int, file uint32) bool {
	for c := range m.ties[edit] {
		if holds(c.files, file) {
			return true
		}
	}
	return false
}
