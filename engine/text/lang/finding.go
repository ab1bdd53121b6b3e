package lang

import (
	"regexp"
	"strings"
	"sync"
)

var (
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!:](?:\s+|$)|\n+`) })
	intention   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:now,? |next,? |first,? )?(?:let me|let's|i'll|i will|i need to) ` +
			`(?:check|look|see|read|run|re-?run|investigate|find|verify|examine|debug|add debug|search|` +
			`continue|fix (?:that|this|it|them|these|those|both|the \w+ (?:errors?|issues?)$))\b`)
	})
)

// Finding is what a remark in mid-work says that the agent has found, without what it is about to look at.
func Finding(remark string) string {
	const fewestWords = 6
	remark, _, _ = strings.Cut(remark, "```")
	var kept []string
	for _, sentence := range sentenceEnd().Split(remark, 8) {
		if sentence = strings.TrimSpace(sentence); len(strings.Fields(sentence)) >= fewestWords && !intention().MatchString(sentence) {
			kept = append(kept, sentence+".")
		}
	}
	return strings.Join(kept, " ")
}
