package aider

import (
	"slices"
	"testing"

	"membridge/engine/agents/agentstest"
	"membridge/engine/agents/transcript"
)

func TestAppliedEditsAndCommits(t *testing.T) {
	c := chat{b: &transcript.Builder{}}
	for _, line := range []string{
		"#### Add cards  ", "a.py", "```", "<<<<<<< SEARCH", "a line kept as is", "=======", "a line kept as is",
		"the edited line", ">>>>>>> REPLACE", "```", "> Applied edit to a.py  ", "> Commit abc1234 Add cards  ",
	} {
		c.line(line)
	}
	turn := c.b.Turns()[0]
	agentstest.Want(t, turn.Commits, "[{abc1234 Add cards}]")
	if len(turn.Lines) != 1 || !slices.Equal(turn.Lines, transcript.Added("", "the edited line")) {
		t.Errorf("lines = %v", turn.Lines)
	}
}
