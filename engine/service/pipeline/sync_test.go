package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
)

func TestADryRunChangesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	session := demo.Session{Tool: "claude-code", ID: "s1", Dir: w.Shop, Branch: "main", Start: time.Now().Add(-time.Hour)}
	session.Turns = []demo.Turn{{Ask: "Round the totals", Answer: "Rounded them.", Files: []string{"cart.go"}}}
	Must(session.Write(filepath.Join(w.Home, ".claude", "projects", "p")))
	Equal(t, Must(pipeline.Sync(t.Context(), w.Env, pipeline.Request{DryRun: true})).NewEntries, 1)
	Equal(t, w.Asks(), "")
	Equal(t, w.Git(w.Shop, "status", "--porcelain", "--ignored"), "")
	Must(pipeline.Sync(t.Context(), w.Env, pipeline.Request{}))
	Equal(t, w.Asks(), "Round the totals")
}

func TestForgetTakesAllOrNone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	id := w.Put(w.Turn("s1", "Work"))
	Fails(t, pipeline.Forget(t.Context(), w.Env, id, "no-such-id"), "no-such-id")
	Equal(t, w.Asks(), "Work")
}

func TestANoteRewritesOnlyItsOwnProjectsFiles(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	blog, _ := w.AddProject("blog")
	add := func(input memory.NoteInput) {
		Must(pipeline.PublishAfter(t.Context(), w.Env, func() error {
			_, err := notes.AsUser(w.Env).Add(t.Context(), input)
			return err
		}))
	}
	briefOf := func(dir string) string {
		text, _ := os.ReadFile(filepath.Join(dir, ".git", "membridge", "brief.md"))
		return string(text)
	}
	add(memory.NoteInput{Global: true, Kind: memory.Rule, Text: "Never push to main"})
	Equal(t, strings.Contains(briefOf(blog), "Never push to main"), true)

	Check(os.Remove(filepath.Join(blog, ".git", "membridge", "brief.md")))
	add(memory.NoteInput{Project: w.Shop, Kind: memory.Rule, Text: "Keep totals in cents"})
	Equal(t, strings.Contains(briefOf(w.Shop), "Keep totals in cents"), true)
	Equal(t, briefOf(blog), "")
}
