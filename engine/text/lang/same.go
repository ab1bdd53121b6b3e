package lang

import (
	"cmp"
	"strings"
	"unicode"
)

// spelled lists a text's words without their closing punctuation. Flags, paths and the like keep their case.
func spelled(text string) []string {
	words := strings.Fields(strings.ReplaceAll(text, "’", "'"))
	for i, word := range words {
		words[i] = cmp.Or(strings.TrimRight(word, ".,;!。"), word)
		if !strings.ContainsFunc(words[i], func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
			words[i] = strings.ToLower(words[i])
		}
	}
	return words
}
