package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
)

const maxQueued = 32

// queue follows the messages typed while the agent is busy. In older versions,
// one that the running turn takes is written nowhere else.
type queue struct {
	// waiting is oldest first. A message that is already an ask is left blank.
	waiting []string
	// taken holds what this turn took, of which newer versions go on to make an ask.
	taken []string
	// released is set when a message has left the queue to start a turn.
	released bool
}

func (q *queue) apply(line string, b *transcript.Builder) {
	text := transcript.Text(gjson.Get(line, "content"))
	switch gjson.Get(line, "operation").Str {
	case "enqueue":
		// Notifications wait their turn behind whatever a person types, and often never leave.
		if len(q.waiting) < maxQueued && !transcript.IsMachineText(text) {
			q.waiting = append(q.waiting, strings.Clone(text))
		}
	case "dequeue":
		q.pop(text)
		q.released = true
	case "remove":
		text = q.pop(text)
		q.taken = append(q.taken[max(0, len(q.taken)-maxQueued):], text)
		if !isBareCommand(text) {
			b.Interject(text)
		}
	case "popAll":
		q.waiting = nil
	}
}

// isBareCommand reports whether a message is one such as /model, which is for Claude Code and not the agent.
func isBareCommand(text string) bool {
	name, ok := strings.CutPrefix(strings.TrimSpace(text), "/")
	return ok && !strings.ContainsAny(name, " /\n")
}

// pop removes the message that an operation names, or else the oldest.
func (q *queue) pop(named string) string {
	i := 0
	if named != "" {
		i = slices.Index(q.waiting, named)
	}
	if i < 0 || len(q.waiting) == 0 {
		return ""
	}
	text := q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	return text
}

// asked sees to it that a message which becomes an ask is not also kept as another turn's steering.
func (q *queue) asked(text string, midTurn bool, b *transcript.Builder) {
	same := func(queued string) bool { return strings.TrimSpace(queued) == strings.TrimSpace(text) }
	if slices.ContainsFunc(q.taken, same) {
		b.Retract(text)
	} else if i := slices.IndexFunc(q.waiting, same); i >= 0 {
		q.waiting[i] = ""
	}
	if midTurn {
		return
	}
	// Nothing can be waiting when an ask is typed directly: what is left died with its process.
	if !q.released {
		q.waiting = nil
	}
	q.released = false
}
