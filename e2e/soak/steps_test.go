//go:build e2e && linux

package soak

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"membridge/e2e/rig"
)

// A step that does not apply as things stand tells nothing, and another is drawn.
var steps = []struct {
	weight int
	take   func(*model, *folder)
}{
	{22, (*model).work},
	{3, (*model).workWithWrongClock},
	{6, (*model).workWithSlowClock},
	{3, (*model).workAcross},
	{3, (*model).workInPrivate},
	{3, (*model).workByCommand},
	{3, (*model).workUnderAnotherName},
	{3, (*model).loseSettings},
	{4, (*model).crossProjects},
	{5, (*model).note},
	{4, (*model).agentNote},
	{10, (*model).sync},
	{3, (*model).startSession},
	{4, (*model).pause},
	{10, (*model).resume},
	{4, (*model).pauseAll},
	{7, (*model).exclude},
	{7, (*model).mark},
	{2, (*model).removeBlock},
	{3, (*model).merge},
	{3, (*model).deleteProject},
	{5, (*model).forget},
	{3, (*model).forgetAsPreviewed},
	{3, (*model).changePatterns},
	{4, (*model).backUp},
	{4, (*model).restore},
	{1, (*model).damage},
	{4, (*model).mishap},
	{7, (*model).git},
}

// step reports whether it did something.
func (m *model) step() bool {
	var draws []func(*model, *folder)
	for _, s := range steps {
		for range s.weight {
			draws = append(draws, s.take)
		}
	}
	told := len(m.story)
	draws[m.random.IntN(len(draws))](m, m.folders[m.random.IntN(len(m.folders))])
	return len(m.story) > told
}

func (m *model) newItem(f *folder, fate fate) *item {
	added := &item{word: fmt.Sprintf("zq%03dx", len(m.items)), folder: f, fate: fate}
	m.items = append(m.items, added)
	return added
}

// change gives another fate to the items that fit.
func (m *model) change(to fate, fits func(*item) bool) {
	for _, i := range m.items {
		if i.fate != barred && i.fate != erased && fits(i) {
			i.fate = to
		}
	}
}

// doubtUnread is for when a project may turn its unread work away, even that from before it was closed.
func (m *model) doubtUnread(f *folder) {
	m.change(unsure, func(i *item) bool { return i.fate == unread && slices.Contains(m.siblings(f), i.folder) })
}

func (m *model) fateOfWork(f *folder) fate {
	switch {
	case m.allPaused || f.isClosed():
		return barred
	case m.mayBeOff(f) || f.session.skewed:
		return unsure
	}
	return unread
}

func (m *model) ask(f *folder, fate fate, at time.Time, edits ...string) *item {
	if f.session.id == "" {
		m.sessions++
		f.session.id = fmt.Sprintf("session-%03d", m.sessions)
	}
	asked := m.newItem(f, fate)
	asked.session = f.session.id
	asked.skewed = f.session.skewed
	text := fmt.Sprintf("Build the %s page for %s, with the token %s%026d", asked.word, asked.ticket(), secretStart, 7)
	// A marker counts once a hook has seen it.
	if m.oneIn(3) || f.marked {
		m.hook(f, "UserPromptSubmit", text)
	}
	f.Append(asked.session, f.TurnAt(at, asked.session, text, "Built the "+asked.word+" page.", edits...))
	f.session.turns++
	return asked
}

func (m *model) hook(f *folder, event, prompt string) {
	m.expectNoneIn("the "+event+" hook's answer", f.Output(f.Hook(f.session.id, event, prompt)))
}

func (m *model) work(f *folder) {
	fate := m.fateOfWork(f)
	m.tell("work in %s: %s is %s", f.name, m.ask(f, fate, time.Now()).word, fate)
}

func (m *model) workWithWrongClock(f *folder) {
	jump := []time.Duration{48 * time.Hour, 10 * time.Minute, -3 * time.Hour}[m.random.IntN(3)]
	fate := m.fateOfWork(f)
	if fate != barred {
		fate = unsure
	} else if jump < time.Hour || f.session.turns == 0 || f.session.skewed {
		return // workWithSlowClock has the pauses that need no timestamps
	}
	f.session.skewed = true
	m.tell("work in %s with the clock off by %v: %s is %s", f.name, jump, m.ask(f, fate, time.Now().Add(jump)).word, fate)
}

// workAcross changes a closed project's file from another folder.
func (m *model) workAcross(f *folder) {
	closed := pick(m, m.folders, func(other *folder) bool { return other != f && other.isClosed() })
	if closed == nil {
		return
	}
	if closed.marked {
		closed.Output(closed.Hook("look", "UserPromptSubmit", "Look around"))
	}
	m.tell("work in %s on a file of %s: %s is barred", f.name, closed.name,
		m.ask(f, barred, time.Now(), closed.Path("README.md")).word)
}

func (m *model) startSession(f *folder) {
	m.tell("start a session in %s", f.name)
	m.sessions++
	f.session = session{id: fmt.Sprintf("session-%03d", m.sessions)}
	m.hook(f, "SessionStart", "")
}

func (m *model) note(f *folder) {
	if m.projects[f].id == "" || f.isClosed() || m.mayBeOff(f) {
		return
	}
	noted := m.newItem(f, stored)
	m.tell("note %s in %s", noted.word, f.name)
	f.Membridge("note", "add", "Prefer "+noted.word+" for "+noted.ticket())
}

func (m *model) sync(*folder) {
	m.tell("sync")
	m.Membridge("sync")
	m.change(stored, func(i *item) bool { return i.fate == unread })
	m.rewound, m.unjudged = false, nil
	m.readProjects()
	for _, f := range m.folders {
		f.inDoubt = f.inDoubt && m.projects[f].paused
	}
	m.expectFilesTakenAway()
}

func (m *model) pause(f *folder) {
	if f.paused || m.projects[f].id == "" && f.isClosed() {
		return
	}
	m.tell("pause %s", f.name)
	f.Membridge("projects", "pause")
	for _, s := range m.siblings(f) {
		s.paused = true
	}
}

func (m *model) resume(f *folder) {
	hasOtherCause := slices.ContainsFunc(m.siblings(f), func(s *folder) bool { return s.marked || s.excluded })
	if !m.projects[f].paused || hasOtherCause {
		return
	}
	m.tell("resume %s", f.name)
	f.Membridge("projects", "resume")
	for _, s := range m.siblings(f) {
		s.paused = false
	}
}

func (m *model) pauseAll(*folder) {
	if !m.allPaused && !m.oneIn(4) {
		return
	}
	verb := "pause"
	if m.allPaused {
		verb = "resume"
	}
	m.tell("%s all", verb)
	m.Membridge("projects", verb, "--all")
	m.allPaused = !m.allPaused
}

func (m *model) set(key string, list []string) {
	value, err := json.Marshal(append([]string{}, list...))
	m.must(err)
	m.Membridge("config", "set", key, string(value))
}

func (m *model) exclude(f *folder) {
	if !f.excluded && !m.oneIn(3) {
		return
	}
	f.excluded = !f.excluded
	m.tell("exclude %s: %v", f.name, f.excluded)
	m.doubtUnread(f)
	var paths []string
	for _, each := range m.folders {
		if each.excluded {
			paths = append(paths, each.Project)
		}
	}
	m.set("exclude", paths)
}

func (m *model) mark(f *folder) {
	switch {
	case f.marked:
		m.tell("unmark %s", f.name)
		m.must(os.Remove(f.Path(".membridge-off")))
	case m.oneIn(3):
		m.tell("mark %s", f.name)
		f.Write(".membridge-off", "")
	}
	m.followMarker(f)
}

func (m *model) followMarker(f *folder) {
	_, err := os.Stat(f.Path(".membridge-off"))
	if marked := err == nil; marked != f.marked {
		f.marked = marked
		f.inDoubt = true
		m.doubtUnread(f)
	}
}

func (m *model) removeBlock(f *folder) {
	if m.projects[f].id == "" {
		return
	}
	m.tell("remove the block of %s", f.name)
	f.Membridge("remove", "--yes")
	for _, s := range m.siblings(f) {
		s.blockOff = true
	}
}

func (m *model) merge(from *folder) {
	into := pick(m, m.folders, func(f *folder) bool { return m.projects[f].id != "" && !slices.Contains(m.siblings(from), f) })
	if into == nil || m.projects[from].id == "" || from.paused || m.mayBeOff(from) {
		return
	}
	m.tell("merge %s into %s", from.name, into.name)
	m.Membridge("projects", "merge", "--yes", m.projects[from].id, m.projects[into].id)
	m.reshapes++
	if m.mayBeOff(into) {
		m.doubtUnread(from)
	}
	blockOff := from.blockOff || into.blockOff
	for _, f := range slices.Concat(m.siblings(from), m.siblings(into)) {
		f.paused = into.paused
		f.blockOff = blockOff
	}
}

func (m *model) deleteProject(f *folder) {
	if m.projects[f].id == "" {
		return
	}
	m.tell("delete %s", f.name)
	m.Membridge("projects", "delete", "--yes", m.projects[f].id)
	m.reshapes++
	m.change(erased, func(i *item) bool { return i.fate == stored && slices.Contains(m.siblings(f), i.folder) })
	m.doubtUnread(f)
	for _, s := range m.siblings(f) {
		s.blockOff = false
	}
}

func (m *model) forget(*folder) {
	doomed := pick(m, m.items, func(i *item) bool { return i.fate == stored && i.id != "" && !m.isHidden(i.folder) })
	if doomed == nil {
		return
	}
	if doomed.session == "" || !m.oneIn(3) {
		m.tell("forget %s", doomed.word)
		m.Membridge("forget", doomed.id)
		doomed.fate = erased
		return
	}
	m.tell("forget the session of %s", doomed.word)
	m.Membridge("forget", doomed.session)
	m.change(erased, func(i *item) bool { return i.session == doomed.session })
	if doomed.folder.session.id == doomed.session {
		doomed.folder.session = session{}
	}
}

// changePatterns adds or drops the pattern for one ticket.
func (m *model) changePatterns(*folder) {
	drop := m.oneIn(3)
	chosen := pick(m, m.items, func(i *item) bool { return i.masked == drop })
	if chosen == nil {
		return
	}
	chosen.masked = !drop
	m.tell("mask %s: %v", chosen.ticket(), chosen.masked)
	var patterns []string
	for _, i := range m.items {
		if i.masked {
			// Written so, the pattern is not itself a copy of the ticket.
			patterns = append(patterns, strings.Replace(i.ticket(), "x", "[x]", 1))
		}
	}
	m.set("redactExtra", patterns)
	m.sync(nil)
	m.Membridge("redact", "--stored", "--yes")
}

func (m *model) backUp(*folder) {
	made := backup{path: m.beside(fmt.Sprint(len(m.backups), ".backup")), fates: map[*item]fate{}, reshapes: m.reshapes}
	m.tell("back up, as number %d", len(m.backups))
	m.Membridge("backup", made.path)
	for _, i := range m.items {
		made.fates[i] = i.fate
	}
	made.excluded = slices.DeleteFunc(slices.Clone(m.folders), func(f *folder) bool { return !f.excluded })
	m.backups = append(m.backups, made)
}

func (m *model) restore(*folder) {
	if len(m.backups) == 0 {
		return
	}
	n, bringBack := m.random.IntN(len(m.backups)), m.oneIn(4)
	m.tell("restore number %d, bringing back: %v", n, bringBack)
	m.Membridge("restore", "--yes", fmt.Sprint("--bring-back=", bringBack), m.backups[n].path)
	m.goBackTo(m.backups[n], bringBack)
}

// damage recovers with no snapshot, which is to restore a backup that holds nothing.
func (m *model) damage(*folder) {
	m.tell("damage the database, and recover")
	m.must(os.Truncate(m.Path("~/.membridge/membridge.db"), 0))
	m.Membridge("restore", "--yes")
	for _, i := range m.unjudged {
		i.fate = unsure // only the damaged database knew what had been read when the pause began
	}
	m.goBackTo(backup{}, false)
}

func (m *model) goBackTo(b backup, bringBack bool) {
	m.readProjects()
	m.rewound = true
	reshaped := b.reshapes != m.reshapes
	if reshaped {
		m.reshapes++
	}
	for _, f := range m.folders {
		f.excluded = f.excluded || slices.Contains(b.excluded, f)
		f.inDoubt = f.inDoubt || reshaped
	}
	for _, i := range m.items {
		then := b.fates[i]
		switch {
		case i.fate == barred || i.fate == erased && !bringBack:
		// Work that was turned away when it was read again counts as forgotten.
		case then == stored && (i.fate != unsure || bringBack):
			i.fate = stored
		case i.fate == erased || i.fate == unsure || then == erased || i.session == "" || i.skewed || m.mayBeOff(i.folder):
			i.fate = unsure
		default:
			i.fate = unread
		}
	}
}

func (m *model) git(f *folder) {
	if !isRepository(f.World) {
		m.tell("git init in %s, and commit", f.name)
		f.Git("init", "-q", "-b", "main")
		f.Commit()
		m.expectNothingInGit(f)
		return
	}
	branch := fmt.Sprint("topic-", len(m.story))
	command := []string{"commit", "commit", "stash -u", "checkout -b " + branch, "clean -fdx"}[m.random.IntN(5)]
	m.tell("git %s in %s", command, f.name)
	if command == "commit" {
		f.Commit()
	} else {
		f.Git(strings.Fields(command)...)
	}
	m.followMarker(f)
	m.expectNothingInGit(f)
}

func isRepository(w *rig.World) bool {
	_, err := os.Stat(w.Path(".git"))
	return err == nil
}
