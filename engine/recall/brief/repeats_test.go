package brief

import (
	"testing"

	"membridge/engine/memory"
)

func TestALessonThatRepeatsAnotherComesLast(t *testing.T) {
	lesson := func(id, text string) memory.Note { return memory.Note{ID: id, Text: text, Lesson: &memory.Lesson{}} }
	accepted := lesson("c", "Update the changelog with every feature.")
	accepted.Confirmed = true
	order := ""
	for _, note := range repeatsLast([]memory.Note{
		lesson("a", "Update the changelog with every feature, unasked."),
		lesson("b", "Note every feature in the changelog before reporting."),
		accepted,
		lesson("d", "Check each feature on a narrow screen."),
	}) {
		order += note.ID
	}
	if order != "acdb" {
		t.Errorf("got the order %s", order)
	}
}
