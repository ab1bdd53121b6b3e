package lang

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WouldUndo reports whether a prompt asks to give up what a decision chose, or to take up what it turned down.
func WouldUndo(prompt, decision string) bool {
	chosen := parse(decision)
	names := namesIn(decision)
	words := meaningful(prompt)
	if !slices.ContainsFunc(words, func(word string) bool { return isChange(word) && word != "from" && word != "off" }) {
		return Compare(prompt, decision) == Contradicts
	}
	for i, word := range words {
		word = cmp.Or(known().canonical[stem(word)], stem(word))
		if known().choice[word] == "" && !names[word] {
			continue
		}
		givenUp := slices.ContainsFunc(words[max(0, i-changeReach):i], isChange)
		if givenUp && slices.Contains(chosen.words, word) || slices.Contains(chosen.declined, word) {
			return true
		}
	}
	return false
}

func meaningful(text string) []string {
	return slices.DeleteFunc(tokens(text), func(word string) bool {
		return isFillerWord(word) && !isChange(word)
	})
}

// namesIn has the stems of the words that a text writes with a capital, but for one that only opens it.
func namesIn(text string) map[string]bool {
	names := map[string]bool{}
	for i, word := range strings.Fields(text) {
		if i == 0 {
			_, size := utf8.DecodeRuneInString(word)
			if !strings.ContainsFunc(word[size:], unicode.IsUpper) {
				continue
			}
		}
		if !strings.ContainsFunc(word, unicode.IsUpper) {
			continue
		}
		for _, token := range tokens(word) {
			names[cmp.Or(known().canonical[stem(token)], stem(token))] = true
		}
	}
	return names
}
