package transcript

import (
	"slices"
	"strings"
	"time"

	"membridge/engine/agents/transcript/summary/call"
)

const maxSummaries = 20

// Summary is the text that a call of `membridge summary add` was given.
type Summary struct {
	Text string
	At   time.Time
}

// summarised records the summaries that a command saved.
func (b *Builder) summarised(shell Shell) {
	texts, alone := call.InCommand(shell.Command)
	if len(texts) == 0 || !call.Succeeded(shell.text(), alone, shell.Failed || shell.Running) {
		return
	}
	turn := b.turn()
	for _, text := range texts {
		if !slices.ContainsFunc(turn.Summaries, func(s Summary) bool { return s.Text == text }) {
			turn.Summaries = appendLatest(turn.Summaries, Summary{strings.Clone(text), turn.ActiveAt}, maxSummaries)
		}
	}
}
