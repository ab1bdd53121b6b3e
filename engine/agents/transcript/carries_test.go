package transcript

import "testing"

const handoff = "# Handoff\n\nBuilt by MemBridge from a transcript.\n\n## Goal\n- See `membridge show old1`\n\n" +
	"The whole conversation: `membridge show ab12`\n"

func TestAHandoffIsCarriedAndIsNoAsk(t *testing.T) {
	diff := "\n## Uncommitted diff\nShortened.\n\n    +a\n    \n    +`membridge show code`\n"
	notes := "\n## Notes from the user\n\nMind the cents.\n"
	plan := "Implement the following plan:\n# Cards\nread the full transcript at: /h/p/9f-1.jsonl"
	for _, c := range []struct{ message, ask, carries string }{
		{handoff, "continue", "ab12"},
		{handoff + diff + notes, "continue", "ab12"},
		{"```\n" + handoff + "```", "continue", "ab12"},
		{"Take over:\n" + handoff + diff + "\nand add tests", "Take over:\n\nand add tests", "ab12"},
		{handoff + notes + "\nand add tests", "and add tests", "ab12"},
		{"Go on\n<membridge>\n" + handoff + "</membridge>", "Go on", "ab12"},
		{"# Handoff\n\nBuilt by MemBridge, cut short", "continue", ""},
		{"Why does `membridge show ab12` fail?", "Why does `membridge show ab12` fail?", ""},
		{plan, plan, "9f-1"},
	} {
		var b Builder
		b.Ask(Ask{Text: c.message})
		if turn := b.Turns()[0]; turn.Ask != c.ask || turn.Carries != c.carries || turn.Seq != 1 {
			t.Errorf("%q gives ask %d %q, carrying %q", c.message, turn.Seq, turn.Ask, turn.Carries)
		}
	}
}
