// Package enginetest runs the whole engine on a scratch machine, for tests that start from a transcript.
package enginetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	"membridge/engine/store/storetest"
	"membridge/engine/system/git"
)

// Machine is a home folder, an open engine, and a repository called shop that is not yet a project.
type Machine struct {
	*engine.Engine
	T          testing.TB
	Home, Shop string
}

// NewMachine makes a machine that ends with the test.
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	m := &Machine{T: t, Home: storetest.NewHome(t)}
	m.Engine = storetest.Must(engine.Open(engine.Options{Home: m.Home}))
	t.Cleanup(func() { _ = m.Close() })
	m.Shop = m.Repo("shop")
	return m
}

// Repo makes a repository with one commit.
func (m *Machine) Repo(name string) string { return storetest.NewRepo(m.T, m.Home, name) }

// Git runs git in a folder, and returns what it printed.
func (m *Machine) Git(dir string, args ...string) string {
	m.T.Helper()
	return storetest.Git(m.T, dir, args...)
}

const (
	Claude = "claude-code"
	Codex  = "codex"
)

// Published is the brief that a checkout's pointer leads to.
func (m *Machine) Published(dir string) string {
	repo, _ := git.At(dir)
	return storetest.ReadFile(repo.Dir, "membridge", "brief.md")
}

// Session describes a conversation in the shop that began some time ago.
func (m *Machine) Session(tool, id string, ago time.Duration, turns ...demo.Turn) demo.Session {
	return demo.Session{Tool: tool, ID: id, Dir: m.Shop, Branch: "main", Start: time.Now().Add(-ago), Turns: turns}
}

func Exchange(ask, answer string, files ...string) demo.Turn {
	return demo.Turn{Ask: ask, Answer: answer, Files: files}
}

// SaveSession writes a session's transcript where its tool would.
func (m *Machine) SaveSession(s demo.Session) string {
	folder := filepath.Join(m.Home, ".claude", "projects", "p")
	if s.Tool == Codex {
		folder = filepath.Join(m.Home, ".codex", "sessions", "2026")
	}
	return storetest.Must(s.Write(folder))
}

// Import saves sessions and imports them.
func (m *Machine) Import(sessions ...demo.Session) memory.SyncReport {
	for _, s := range sessions {
		m.SaveSession(s)
	}
	return storetest.Must(m.Sync(m.T.Context(), pipeline.Request{}))
}

func (m *Machine) Entries() []memory.Entry {
	return storetest.Must(recall.Feed(m.T.Context(), m.Env, memory.FeedQuery{Limit: -1})).Entries
}

// Asks lists the feed's asks, newest first.
func (m *Machine) Asks() string {
	var asks []string
	for _, entry := range m.Entries() {
		asks = append(asks, entry.Ask)
	}
	return strings.Join(asks, " | ")
}

func (m *Machine) BriefText() string {
	return storetest.Must(recall.Brief(m.T.Context(), m.Env, recall.BriefOptions{Project: m.Shop})).Text
}

func (m *Machine) SearchFor(text string) memory.SearchResults {
	return storetest.Must(m.Search(m.T.Context(), memory.SearchQuery{Text: text}))
}

func (m *Machine) Set(key string, value any) {
	storetest.Must(m.UpdateSettings(m.T.Context(), map[string]json.RawMessage{key: storetest.Must(json.Marshal(value))}))
}

// Reimport makes every transcript look new, by moving it.
func (m *Machine) Reimport() {
	for _, folder := range []string{".claude/projects/p", ".codex/sessions/2026"} {
		_ = os.Rename(filepath.Join(m.Home, folder), filepath.Join(m.Home, folder+fmt.Sprint(time.Now().UnixNano())))
	}
	m.Import()
}

// ExpectNowhere fails if any file of the store or of a project holds the text.
func (m *Machine) ExpectNowhere(text string) {
	m.T.Helper()
	for _, root := range []string{m.Dir(), filepath.Join(m.Home, "code")} {
		storetest.Check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && path != m.Env.Path(state.ConfigFile) &&
				(entry.Name() == "brief.md" || !strings.Contains(path, ".git"+string(filepath.Separator))) {
				data, _ := os.ReadFile(path)
				if bytes.Contains(bytes.ToLower(data), []byte(strings.ToLower(text))) {
					m.T.Errorf("%s holds %q", path, text)
				}
			}
			return err
		}))
	}
}

func Same[T any](t *testing.T, got, want T) {
	t.Helper()
	if a, b := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); a != b {
		t.Errorf("got  %s\nwant %s", a, b)
	}
}

// InOrder fails unless the text holds each of the parts, one after another.
func InOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}
