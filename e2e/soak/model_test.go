//go:build e2e && linux

package soak

import (
	"cmp"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"membridge/e2e/rig"
)

// fate is what docs/privacy.md promises for an ask or a note.
type fate string

const (
	// unread work must be stored by the next sync.
	unread fate = "unread"
	stored fate = "stored"
	// barred work was done where capture was off, and may never be stored.
	barred fate = "barred"
	// erased work returns only by a restore that is told to bring it back.
	erased fate = "erased"
	// unsure is for where nothing is promised. It becomes stored once it is seen to be.
	unsure fate = "unsure"
)

// item is an ask or a note, known wherever it is copied by a word of its own.
type item struct {
	word   string
	folder *folder
	// session is empty for a note, and id until the item has been listed.
	session, id string
	fate        fate
	// masked is set while a pattern hides the item's ticket.
	masked bool
	// skewed is as for its session, when it was asked.
	skewed bool
}

func (i *item) ticket() string { return strings.Replace(i.word, "zq", "tk", 1) }

// folder is a place to work in, with what the user has asked for there.
type folder struct {
	*rig.World
	name                               string
	paused, excluded, marked, blockOff bool
	// inDoubt is set while a pause that the user has ended may not have been seen to end.
	inDoubt bool
	session session
}

type session struct {
	id    string
	turns int
	// skewed is set once a timestamp was wrong. Later turns may then be kept out to be safe.
	skewed bool
}

func (f *folder) isClosed() bool { return f.paused || f.excluded || f.marked }

// backup is a file, with how things stood when it was made.
type backup struct {
	path     string
	fates    map[*item]fate
	excluded []*folder
	reshapes int
}

// model drives the CLI, and keeps its own account of what may and must be stored.
type model struct {
	*rig.World
	random    *rand.Rand
	folders   []*folder
	items     []*item
	backups   []backup
	allPaused bool
	// reshapes counts the merges and deletions, which change what folders a pause covers.
	reshapes int
	sessions int
	// rewound is set from a restore until the next sync, and unjudged holds the slow clocks' turns until then.
	rewound  bool
	unjudged []*item
	// projects says how the product groups the folders, as of the last step.
	projects map[*folder]project
	story    []string
}

type project struct {
	id, path string
	paused   bool
}

const teamRules = "Use tabs.\n"

func newModel(t *testing.T, seed uint64) *model {
	m := &model{World: rig.New(t, nil), random: rand.New(rand.NewPCG(seed, 0))}
	for _, name := range []string{"shop", "api", "thesis"} {
		f := &folder{World: &rig.World{T: t, Home: m.Home, Project: m.beside(name)}, name: name}
		f.Write("README.md", name)
		m.folders = append(m.folders, f)
	}
	api := m.folders[1]
	api.Write("CLAUDE.md", teamRules)
	api.Git("init", "-q", "-b", "main")
	api.Commit()
	m.Membridge("sync")
	return m
}

// beside is a path next to the home folder.
func (m *model) beside(name string) string { return filepath.Join(filepath.Dir(m.Home), name) }

func (m *model) tell(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func (m *model) oneIn(n int) bool { return m.random.IntN(n) == 0 }

// pick returns one of the list's elements that fit, or nil.
func pick[T any](m *model, list []*T, fits func(*T) bool) *T {
	fitting := slices.DeleteFunc(slices.Clone(list), func(element *T) bool { return !fits(element) })
	if len(fitting) == 0 {
		return nil
	}
	return fitting[m.random.IntN(len(fitting))]
}

// siblings are the folders of the same project, the given one included.
func (m *model) siblings(f *folder) []*folder {
	id := m.projects[f].id
	return slices.DeleteFunc(slices.Clone(m.folders), func(other *folder) bool {
		return other != f && (id == "" || m.projects[other].id != id)
	})
}

// mayBeOff reports whether a folder's marker or exclusion, or that of one merged with it, may be keeping it out.
func (m *model) mayBeOff(f *folder) bool {
	return slices.ContainsFunc(m.siblings(f), func(s *folder) bool { return s.marked || s.excluded || s.inDoubt })
}

// readProjects looks into the database, since no command lists a project's folders.
func (m *model) readProjects() {
	db, err := sql.Open("sqlite3", m.Path("~/.membridge/membridge.db"))
	m.must(err)
	defer db.Close()
	m.projects = map[*folder]project{}
	for _, f := range m.folders {
		var p project
		err := db.QueryRow(`SELECT coalesce(max(p.id), ''), coalesce(max(p.path), ''),
			EXISTS (SELECT 1 FROM pauses WHERE project = p.id AND until IS NULL)
			FROM checkouts c JOIN projects p ON p.id = c.project WHERE c.path = ?`, f.Project).Scan(&p.id, &p.path, &p.paused)
		m.must(err)
		m.projects[f] = p
	}
}

func (m *model) must(err error) {
	m.T.Helper()
	if err != nil {
		m.T.Fatal(err)
	}
}

func number(t *testing.T, variable, fallback string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(variable), fallback), 10, 64)
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return n
}

// TestModel takes MODEL_RUNS random walks, the first from SOAK_SEED, and checks the promises after each step.
func TestModel(t *testing.T) {
	const length = 60
	first := number(t, "SOAK_SEED", "1")
	for run := range number(t, "MODEL_RUNS", "4") {
		t.Run(fmt.Sprint("seed=", first+run), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, first+run)
			defer func() {
				if t.Failed() {
					t.Log("after:\n" + strings.Join(m.story, "\n"))
				}
			}()
			for len(m.story) < length {
				if m.step() {
					m.check()
					time.Sleep(10 * time.Millisecond) // file times trail the clock
				}
			}
			m.sync(nil)
			m.check()
		})
	}
}
