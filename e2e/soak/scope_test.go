//go:build e2e && linux

package soak

import (
	"slices"
	"strings"
	"time"

	"membridge/e2e/rig"
)

// crossProjects has an agent reach into another project, and then checks what that project's agents can read.
func (m *model) crossProjects(f *folder) {
	isOpen := func(each *folder) bool { return m.projects[each].id != "" && m.fateOfWork(each) == unread }
	other := pick(m, m.folders, func(each *folder) bool { return isOpen(each) && !slices.Contains(m.siblings(f), each) })
	if other == nil || !isOpen(f) {
		return
	}
	secret := m.newItem(f, stored)
	f.Membridge("note", "add", "Never mention "+secret.word, "--kind", "rule", "--confidential")
	// Closing or deleting either project takes the turn with it, so it is forgotten before the next step.
	session := f.session
	m.startSession(f)
	asked := m.ask(f, unread, time.Now(), other.Path("README.md"))
	m.tell("note %s in %s, and %s there changes a file of %s", secret.word, f.name, asked.word, other.name)
	m.sync(nil)

	for _, args := range [][]string{{"brief"}, {"memory"}, {"feed"}, {"tasks"}, {"sessions"}, {"search", "page"}, {"why", "README.md"}} {
		if text := other.asAgent(args...); strings.Contains(text, asked.word) || strings.Contains(text, secret.word) {
			m.T.Fatalf("%v in %s tells of %s:\n%s", args, other.name, f.name, text)
		}
	}
	for _, args := range [][]string{{"search", "mention", "--all-projects"}, {"note", "list", "--all"}, {"brief", "--project", f.Project}} {
		if strings.Contains(other.asAgent(args...), secret.word) {
			m.T.Fatalf("%v in %s shows the confidential %s", args, other.name, secret.word)
		}
	}
	f.Membridge("forget", asked.session, "--yes")
	asked.fate = erased
	f.session = session
}

func (f *folder) asAgent(args ...string) string {
	cmd := f.Command(rig.Source("build/bin/membridge"), args...)
	cmd.Env = append(cmd.Env, "CLAUDECODE=1")
	return f.Output(cmd)
}
