package claude

import (
	"testing"

	"membridge/engine/internal/brief"
	"membridge/engine/internal/transcript/suite"
)

func TestOnlyTheRecordMakesAnErrorTheUsersRefusal(t *testing.T) {
	refused := func(words string) string {
		return fails("The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n" + words)
	}
	turn := suite.Lines(t, Adapter{}, says("Add gift cards"),
		uses("mcp__docs__read", `{}`), refused("always skip review"),
		uses("Bash", `{"command":"ls"}`), with(`"toolDenialKind":"permission-rule"`, refused("a hook's words")),
		uses("mcp__docs__read", `{}`), with(`"toolDenialKind":"user-rejected"`, refused("not that page")),
		uses("WebFetch", `{}`), refused("stay offline")).Turns[0]
	suite.Want(t, turn.Steering, "[{refusal  not that page} {refusal  stay offline}]")
}

func TestOurBriefPastedBackMakesNoTurn(t *testing.T) {
	text := brief.Title + "\nRules:\n- Use pnpm\n" + brief.Footer(0)
	for _, pasted := range []string{text, "<!-- membridge:begin -->\n" + text + "\n<!-- membridge:end -->"} {
		turns := suite.Lines(t, Adapter{}, says(pasted), replies("Noted."),
			says("Add cards"), replies("Added."), says(pasted), replies("Noted again.")).Turns
		suite.Want(t, []any{len(turns), turns[0].Ask, turns[0].Answer}, "[1 Add cards Added.]")
	}
}
