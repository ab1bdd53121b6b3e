package brief

import "membridge/engine/memory"

// KindsInOrder has the weightiest first.
var KindsInOrder = []memory.NoteKind{memory.Rule, memory.Decision, memory.DeadEnd, memory.Gotcha, memory.Fact, memory.Question}

// PerKind is how many notes of one kind a text considers.
const PerKind = 20

// KindHeadings names each kind of note.
var KindHeadings = map[memory.NoteKind]string{
	memory.Rule:     "Rules",
	memory.Question: "Open questions",
	memory.Decision: "Decisions",
	memory.DeadEnd:  "Dead ends",
	memory.Gotcha:   "Gotchas",
	memory.Fact:     "Facts",
}

// WriteByKind adds notes under their kinds, and reports whether all fitted.
func WriteByKind(w *Writer, notes []memory.Note) bool {
	fitted := true
	for _, kind := range KindsInOrder {
		for _, note := range notes {
			if note.Kind == kind && !w.Add(KindHeadings[kind]+":", NoteLine(note)) {
				fitted = false
			}
		}
	}
	return fitted
}
