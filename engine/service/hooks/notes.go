package hooks

import (
	"context"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
	"membridge/engine/text/search"
)

const noteTokens = 250

// tellNotes says each note once to a reader.
func (c *call) tellNotes(ctx context.Context, title string, stored []store.Note) error {
	w := brief.NewWriter(title, "", noteTokens)
	for _, note := range present.NewView(ctx, c.env, c.rules).Notes(stored) {
		known, err := c.knows(ctx, brief.NoteItem(note))
		if err != nil {
			return err
		}
		if !known {
			label := strings.ReplaceAll(string(note.Kind), "_", " ") + ": "
			w.AddItem(brief.NoteItem(note), "", label+brief.NoteLine(note), label+plain.Inert(brief.NoteText(note), 400))
		}
	}
	c.tell("note", w.String(), once(c.itemKeys(w.Told...)...))
	return nil
}

// tellFileNotes gives the notes about a file, the traps first.
func (c *call) tellFileNotes(ctx context.Context, file string) error {
	stored, err := c.env.Store(ctx).
		Notes(store.NoteFilter{Project: c.project.ID, File: file, InForce: true}, brief.PerKind)
	if len(stored) == 0 {
		return err
	}
	slices.SortStableFunc(stored, func(a, b store.Note) int {
		return brief.Cost(a.Kind != memory.DeadEnd, a.Kind != memory.Gotcha) - brief.Cost(
			b.Kind != memory.DeadEnd,
			b.Kind != memory.Gotcha,
		)
	})
	return c.tellNotes(ctx, "MemBridge: notes about "+plain.Inert(file, 200)+":", stored)
}

// tellDeadEnds warns a prompt that is clearly about something that was tried and failed.
func (c *call) tellDeadEnds(ctx context.Context, prompt search.Query) error {
	if len(prompt.Terms) < 2 {
		return nil
	}
	stored, err := c.env.Store(ctx).NotesWithTerms(c.project.ID, memory.DeadEnd, prompt.Longest(recallProbes))
	if err != nil {
		return err
	}
	stored = slices.DeleteFunc(stored, func(note store.Note) bool { return !c.isAbout(prompt, note) })
	return c.tellNotes(ctx, "MemBridge: this was tried here before:", stored)
}

func mostlyIn(query search.Query, text string) bool {
	found, total := query.Coverage(text)
	return found >= 2 && 3*found >= 2*total
}

// isAbout reports whether the prompt is mostly about a note, or names most of what the note's first clause does.
func (c *call) isAbout(prompt search.Query, note store.Note) bool {
	matter := note.Text
	if end := strings.IndexAny(matter, ":;,"); end > 0 {
		matter = matter[:end]
	}
	return mostlyIn(prompt, note.Text) || mostlyIn(search.Subject(matter), c.promptStart())
}

func (c *call) promptStart() string { return c.Prompt[:min(len(c.Prompt), 1000)] }

// tellDecisions reminds a prompt of a decision that it is about, or that it would undo.
func (c *call) tellDecisions(ctx context.Context, prompt search.Query) error {
	if len(prompt.Terms) < 2 {
		return nil
	}
	stored, err := c.env.Store(ctx).NotesWithTerms(c.project.ID, memory.Decision, prompt.Longest(2*recallProbes))
	if err != nil {
		return err
	}
	stored = slices.DeleteFunc(stored, func(note store.Note) bool {
		return !c.isAbout(prompt, note) && !lang.WouldUndo(c.promptStart(), note.Text)
	})
	return c.tellNotes(ctx, "MemBridge: this was decided here before:", stored)
}
