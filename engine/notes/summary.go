package notes

import (
	"errors"
	"path"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
)

// filesNamed picks the highlighted files that a line mentions, or the only one if there is just one.
func filesNamed(line string, highlights []memory.Highlight) (files []string) {
	for _, h := range highlights {
		if len(highlights) == 1 || strings.Contains(line, path.Base(h.File)) {
			files = append(files, h.File)
		}
	}
	return files
}

// DraftSummary makes notes of a checkpoint's decisions and gotchas, each about the highlighted files that it names.
func (n Book) DraftSummary(session store.Session, checkout string, c memory.Checkpoint) (drafts []store.Note) {
	for _, part := range []struct {
		kind memory.NoteKind
		text string
	}{{memory.Decision, c.Decisions}, {memory.Gotcha, c.Gotchas}} {
		for line := range strings.SplitSeq(part.text, "\n") {
			draft := n.NewNote(memory.NoteInput{Kind: part.kind, Text: line, Files: filesNamed(line, c.Highlights)})
			draft.ProjectID = session.Project
			draft.SummaryOf = session.ID
			draft.Source.TS = c.TS
			PlaceRecorded(n.env.Home(), &draft, checkout)
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

// AdmitValid is Admit for notes that nobody waits for, so one that is refused is passed over.
func (g *Gate) AdmitValid(drafts []store.Note) error {
	for _, draft := range drafts {
		if _, err := g.Admit(draft); err != nil && !errors.Is(err, memory.ErrInvalid) {
			return err
		}
	}
	return nil
}
