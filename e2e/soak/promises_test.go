//go:build e2e && linux

package soak

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"membridge/e2e/rig"
)

var anyWord = regexp.MustCompile(`zq\d{3}x`)

// check follows every step.
func (m *model) check() {
	m.readProjects()
	m.eachFile(filepath.Dir(m.Home), m.expectNoneIn)
	m.expectListed()
	for _, f := range m.folders {
		if f.paused && !m.projects[f].paused {
			m.T.Fatalf("%s is no longer paused", f.name)
		}
	}
	if got := m.folders[1].Read("CLAUDE.md"); got != teamRules {
		m.T.Fatalf("the team's CLAUDE.md has become %q", got)
	}
}

// eachFile leaves out what is not ours to erase: the agent's transcripts, and the user's backups.
func (m *model) eachFile(dir string, visit func(path, text string)) {
	m.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		brief := filepath.Join(path, "membridge", "brief.md")
		if data, err := os.ReadFile(brief); err == nil {
			visit(brief, string(data))
		}
		if path == filepath.Dir(m.Transcript("")) || filepath.Base(path) == ".git" {
			return fs.SkipDir
		}
		if data, err := os.ReadFile(path); err == nil && filepath.Ext(entry.Name()) != ".backup" {
			visit(path, string(data))
		}
		return nil
	}))
}

// expectNoneIn fails if a text holds anything that must be nowhere.
func (m *model) expectNoneIn(place, text string) {
	text = strings.ToLower(text)
	if strings.Contains(text, strings.ToLower(strings.TrimPrefix(secretStart, "ghp_"))) {
		m.T.Fatalf("%s holds a secret", place)
	}
	for _, i := range m.items {
		if (i.fate == barred || i.fate == erased) && strings.Contains(text, i.word) {
			m.T.Fatalf("%s holds %s, which is %s", place, i.word, i.fate)
		}
		if i.masked && strings.Contains(text, i.ticket()) {
			m.T.Fatalf("%s holds %s, which is masked", place, i.ticket())
		}
	}
}

// isHidden reports whether the main folder of a folder's project is excluded.
func (m *model) isHidden(f *folder) bool {
	main := m.projects[f].path
	return slices.ContainsFunc(m.folders, func(each *folder) bool { return each.excluded && each.Project == main })
}

// list returns the ids of what the feed and the notes show, by word.
func (m *model) list() map[string][]string {
	var shown struct {
		Entries, Notes []struct{ ID, Ask, Text string }
	}
	user := &rig.World{T: m.T, Home: m.Home, Project: m.Home} // in no project, and so shown them all
	m.must(json.Unmarshal([]byte(user.Membridge("feed", "--all", "--json")), &shown))
	m.must(json.Unmarshal([]byte(user.Membridge("note", "list", "--all", "--status", "all", "--json")), &shown))
	ids := map[string][]string{}
	for _, each := range slices.Concat(shown.Entries, shown.Notes) {
		word := anyWord.FindString(each.Ask + each.Text)
		ids[word] = append(ids[word], each.ID)
	}
	return ids
}

// expectListed checks that what is stored is shown once, but for an excluded project's asks.
func (m *model) expectListed() {
	ids := m.list()
	for _, i := range m.items {
		times, hidden := len(ids[i.word]), m.isHidden(i.folder)
		switch {
		case times > 1:
			m.T.Fatalf("%s is listed %d times", i.word, times)
		case times == 1 && hidden && i.session != "":
			m.T.Fatalf("%s is listed, though its project is excluded", i.word)
		case times == 1:
			i.fate = stored
			i.id = ids[i.word][0]
		case i.fate == stored && !hidden:
			m.T.Fatalf("%s is lost", i.word)
		}
	}
}

func (m *model) expectFilesTakenAway() {
	for _, f := range m.folders {
		if !f.isClosed() && !f.blockOff {
			continue
		}
		m.eachFile(f.Project, func(path, text string) {
			if word := anyWord.FindString(text); word != "" {
				m.T.Fatalf("%s holds %s, though its project is to have no memory written", path, word)
			}
		})
	}
}

func (m *model) expectNothingInGit(f *folder) {
	if word := anyWord.FindString(f.Git("log", "--all", "--patch", "--root")); word != "" {
		m.T.Fatalf("%s is committed or stashed in %s", word, f.name)
	}
}
