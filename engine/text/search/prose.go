package search

import (
	"strings"
	"unicode"
)

// prose is a text without its fenced code, and without the lines that read like a log, a command or a diff.
func prose(text string) string {
	var out strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if !fenced && isSentence(line) {
			out.WriteString(line)
		}
	}
	return out.String()
}

// isSentence reports whether most of a line's words are plain ones.
func isSentence(line string) bool {
	words := strings.Fields(line)
	plain := 0
	for _, word := range words {
		word = strings.Trim(word, ".,:;!?()*`\"")
		if word != "" &&
			!strings.ContainsFunc(word, func(r rune) bool {
				return !unicode.IsLetter(r) && !strings.ContainsRune("'’-，。、！？「」", r)
			}) {
			plain++
		}
	}
	isStamped := len(words) > 0 && len(words[0]) >= 8 && strings.Trim(words[0], "0123456789-:./TZ[]") == ""
	return !isStamped && 3*plain >= 2*len(words)
}
