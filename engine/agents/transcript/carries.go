package transcript

import (
	"cmp"
	"strings"

	"membridge/engine/text/plain"
)

var (
	handoffStart  = plain.Pattern(`# Handoff\s+Built by MemBridge`)
	handoffFooter = plain.Pattern("(?m)^(?:[^\\s>-].*)?`membridge show ([\\w.:-]{3,200})`.*")
	// handoffAppendix is what may follow the footer: an indented diff under its heading, and the user's notes.
	// Nothing marks the end of the notes, so all but their first paragraph is taken as newly typed.
	handoffAppendix = plain.Pattern(`^(?:(?:\s*\n## .*\n(?:\S.*\n)?)?\s*\n(?:    |\t).*)*` +
		`(?:\s*\n## Notes from the user\s*(?:.*\S.*\n?)*)?`)
	planTranscript = plain.Pattern(`full transcript at: .*[/\\]([\w-]{1,200})\.jsonl`)
)

// Fork says that the session began as a copy of another, which its next turn then carries on.
func (b *Builder) Fork(parent string) {
	if parent != b.Session && len(parent) <= maxName && b.Subagent == "" {
		b.Parent = strings.Clone(parent)
	}
}

// carried is the id of the work that a message hands over, by a handoff or by a plan approved elsewhere, or "".
func carried(message string) string {
	_, wrapped, _ := strings.Cut(message, "<membridge>")
	wrapped, _, _ = strings.Cut(wrapped, "</membridge>")
	text := unwrapped(message)
	_, sent := cutHandoff(wrapped)
	_, pasted := cutHandoff(text)
	return strings.Clone(cmp.Or(sent, pasted, planner(text)))
}

// planner is the session that made the plan with which Claude Code opens a fresh one.
func planner(ask string) string {
	if !strings.HasPrefix(withoutEnvelopes(ask), "Implement the following plan") {
		return ""
	}
	matches := planTranscript().FindAllStringSubmatch(ask, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}

// cutHandoff returns what a person typed around one of our handoffs, and the id in its footer.
func cutHandoff(text string) (around, id string) {
	if !strings.Contains(text, "Built by MemBridge") {
		return text, ""
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	start := handoffStart().FindStringIndex(text)
	if start == nil {
		return text, ""
	}
	before, handoff, after := text[:start[0]], text[start[0]:], ""
	// The last is the footer: the handoff may quote an earlier one.
	if footers := handoffFooter().FindAllStringSubmatchIndex(handoff, -1); len(footers) > 0 {
		footer := footers[len(footers)-1]
		id, after = handoff[footer[2]:footer[3]], handoff[footer[1]:]
		after = after[len(handoffAppendix().FindString(after)):]
	}
	around = strings.TrimSpace(strings.TrimSpace(before) + "\n\n" + strings.TrimSpace(after))
	if strings.Trim(around, "`\"\n ") == "" {
		return "continue", id
	}
	return around, id
}
