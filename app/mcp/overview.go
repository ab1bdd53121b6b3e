package mcp

import (
	"cmp"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/recall/brief"
	"membridge/engine/text/lang"
)

// anySubject holds the words of a question that names nothing in particular.
const anySubject = "a about all an and any anything are background been can codebase context current did do does everything " +
	"far for give going has have here i in is it know known knowledge list me memories memory my notes of on our overview " +
	"please project recall remember repo repository s saved should show so stored summarise summarize summary tell the " +
	"there this us we what whats which you your"

// asksForAll recognises "What do you know about this project?", which no search by its words can answer.
func asksForAll(question string) bool {
	words := lang.Words(question)
	general := strings.Fields(anySubject)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(general, word) })
}

// overview is the brief, and then the notes that it does not quote.
func (s *server) overview(c call, project string) (string, error) {
	tool, _ := c.agent()
	opening, err := recall.Brief(c, s.engine.Env, recall.BriefOptions{Project: project, For: tool, Budget: memoryTokens})
	if err != nil {
		return "", err
	}
	isNeedless := func(note memory.Note) bool {
		return !(brief.Reader{Tool: tool}).MayHear(note) || strings.Contains(opening.Text, brief.NoteLine(note))
	}
	text := opening.Text
	for _, kind := range []memory.NoteKind{memory.Gotcha, memory.Fact} {
		found, err := s.notes(c).InForce(c, memory.NoteQuery{Project: cmp.Or(project, "."), Kind: kind}, "")
		if err != nil {
			return "", err
		}
		text += recall.ListNotes(slices.DeleteFunc(found, isNeedless))
	}
	return text, nil
}
