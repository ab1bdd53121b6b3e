package notes

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/text/search"
)

// BriefKinds are the notes that every session should know. The rest arrive when they bear on a file or a prompt.
var BriefKinds = []memory.NoteKind{memory.Rule, memory.Question}

// KindsInOrder has the weightiest first.
var KindsInOrder = []memory.NoteKind{memory.Rule, memory.Decision, memory.DeadEnd, memory.Gotcha, memory.Fact, memory.Question}

const PerKind = 20

const recallTokens = 4000

var KindHeadings = map[memory.NoteKind]string{
	memory.Rule:     "Rules",
	memory.Question: "Open questions",
	memory.Decision: "Decisions",
	memory.DeadEnd:  "Dead ends",
	memory.Gotcha:   "Gotchas",
	memory.Fact:     "Facts",
}

// Recall prints the notes in force as plain text, by kind. With words, it keeps those that match.
func (n Book) Recall(ctx context.Context, query memory.NoteQuery, words string) (string, error) {
	filter, err := n.Filter(ctx, query)
	if err != nil {
		return "", err
	}
	filter.InForce = true
	var stored []store.Note
	if parsed := search.Parse(words); parsed.IsEmpty() {
		stored, err = n.env.Store(ctx).Notes(filter, DefaultNotes)
	} else {
		stored, err = n.env.Store(ctx).SearchNotes(parsed.CloseMatch(), filter, DefaultNotes)
	}
	if err != nil {
		return "", err
	}
	all, err := n.Present(ctx, stored)
	w := brief.NewWriter("", "", recallTokens)
	if !WriteByKind(w, all) || len(all) == DefaultNotes {
		w.Force("and more; add words or a filter to narrow them")
	}
	return w.String(), err
}

// WriteByKind adds notes under their kinds, and reports whether all fitted.
func WriteByKind(w *brief.Writer, notes []memory.Note) bool {
	fitted := true
	for _, kind := range KindsInOrder {
		for _, note := range notes {
			if note.Kind == kind && !w.Add(KindHeadings[kind]+":", brief.NoteLine(note)) {
				fitted = false
			}
		}
	}
	return fitted
}
