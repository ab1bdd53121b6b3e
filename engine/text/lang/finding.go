package lang

import (
	"strings"

	"membridge/engine/text/plain"
)

var (
	intention = plain.Pattern(`(?i)^(?:now,? |next,? |first,? )?(?:let me|let's|i'll|i will|i need to) ` +
		`(?:check|look|see|read|run|re-?run|investigate|find|verify|examine|debug|add debug|search|` +
		`continue|fix (?:that|this|it|them|these|those|both|the \w+ (?:errors?|issues?)$))\b`)
)

// Finding is what a remark in mid-work says that the agent has found, without what it is about to look at.
func Finding(remark string) string {
	const fewestWords = 6
	remark, _, _ = strings.Cut(remark, "```")
	var kept []string
	for _, s := range remarkSentences.split(remark) {
		if text := strings.TrimSpace(s.text); len(strings.Fields(text)) >= fewestWords && !intention().MatchString(text) {
			kept = append(kept, text+".")
		}
	}
	return strings.Join(kept, " ")
}
