package qwen

import (
	"testing"

	"membridge/engine/internal/transcript/suite"
)

func TestSuite(t *testing.T) { suite.RunLines(t, Adapter{}, "testdata") }

func TestDetail(t *testing.T) {
	reading := suite.Read(t, Adapter{}, "testdata/chats/one.jsonl")
	turn := reading.Turns[0]
	suite.Want(t, []any{turn.Branch, turn.Commands, turn.Tokens, len(turn.Lines), turn.Steering},
		"[main [{./migrate true Error: no such table}] {50 200 10} 1 [{answer Which store? Postgres}]]")
	suite.Want(t, []any{reading.Turns[1].Steering, reading.Titles}, "[[{message  use cookies}] map[{one   false}:Sign-in]]")
	suite.Want(t, suite.Read(t, Adapter{}, "testdata/chats/fork.jsonl").Turns[0].Carries, "first")
}

func TestAChangedFormatIsReported(t *testing.T) {
	ask := `{"uuid":"u","sessionId":"s","type":"user","message":{"parts":[{"text":"Go"}]}}`
	suite.Changed(t, Adapter{}, ask, ask, "parts")
}

func TestASubagentsWorkIsItsSessions(t *testing.T) {
	turn := suite.Read(t, Adapter{}, "testdata/subagents/one/agent-helper-1.jsonl").Turns[0]
	suite.Want(t, []any{turn.Session, turn.Commands}, "[one [{./migrate true Error: no such table}]]")
}
