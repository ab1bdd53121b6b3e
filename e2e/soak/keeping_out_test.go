//go:build e2e && linux

package soak

import (
	"fmt"
	"os"
	"strings"
	"time"

	"membridge/e2e/rig"
)

// workWithSlowClock asks during a pause, with timestamps from before it.
func (m *model) workWithSlowClock(f *folder) {
	if !f.paused && !m.allPaused || m.rewound {
		return
	}
	f.session.skewed = true
	asked := m.ask(f, barred, time.Now().Add(-10*time.Minute))
	m.unjudged = append(m.unjudged, asked)
	m.tell("work in %s with a slow clock: %s is barred", f.name, asked.word)
}

// workByCommand changes a closed project with a shell command, from another folder.
func (m *model) workByCommand(f *folder) {
	closed := pick(m, m.folders, func(other *folder) bool { return other != f && other.isClosed() })
	if closed == nil {
		return
	}
	if closed.marked {
		closed.Output(closed.Hook("look", "UserPromptSubmit", "Look around"))
	}
	asked := m.newItem(f, barred)
	asked.session = "command-" + fmt.Sprint(len(m.items))
	lines := f.TurnAt(time.Now(), asked.session, "Fix the "+asked.word+" page", "Fixed.", "cd ../"+closed.name+" && make")
	f.Append(asked.session, strings.NewReplacer(`"Edit"`, `"Bash"`, `"file_path"`, `"command"`).Replace(lines))
	m.tell("work in %s by a command in %s: %s is barred", f.name, closed.name, asked.word)
}

// loseSettings takes config.json away for one sync, which must refuse.
func (m *model) loseSettings(f *folder) {
	if !f.excluded {
		return
	}
	path := m.Path("~/.membridge/config.json")
	m.must(os.Rename(path, path+".away"))
	m.tell("sync with no settings: %s is barred", m.ask(&folder{World: f.World}, barred, time.Now()).word)
	if out, err := m.Command(rig.Source("build/bin/membridge"), "sync").CombinedOutput(); err == nil || !strings.Contains(string(out), "is missing") {
		m.T.Fatalf("the sync gave %v: %s", err, out)
	}
	m.must(os.Rename(path+".away", path))
}

// workUnderAnotherName renames an excluded repository for one turn.
func (m *model) workUnderAnotherName(f *folder) {
	if !f.excluded || !isRepository(f.World) {
		return
	}
	m.sync(nil)
	renamed := &folder{World: &rig.World{T: m.T, Home: m.Home, Project: m.beside(fmt.Sprint("renamed-", len(m.story)))}}
	m.must(os.Rename(f.Project, renamed.Project))
	m.tell("work in %s under another name: %s is barred", f.name, m.ask(renamed, barred, time.Now()).word)
	pick(m, m.folders, func(other *folder) bool { return other != f }).Membridge("sync")
	m.must(os.Rename(renamed.Project, f.Project))
}
