package plain

import (
	"strings"
	"unicode"
)

// Inert makes remembered text inert: one line of at most `limit` characters that can
// neither close a marker or tag, nor open a heading or fence, nor import an @path.
func Inert(text string, limit int) string {
	text = Line(strings.ReplaceAll(text, "`", ""))
	words := strings.Fields(Shorten(text, limit))
	for i, word := range words {
		if strings.ContainsAny(word, "<>") {
			for _, swap := range [][2]string{{"<!", "‹!"}, {"</", "‹/"}, {"<system", "‹system"}, {"<membridge", "‹membridge"}, {"-->", "--›"}} {
				word = strings.ReplaceAll(word, swap[0], swap[1])
			}
		}
		if mayImport(word) || i == 0 && (word[0] == '#' || strings.HasPrefix(word, "~~~")) {
			word = "`" + word + "`"
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

func mayImport(word string) bool {
	before := ' '
	for _, r := range word {
		if r == '@' && !unicode.IsLetter(before) && !unicode.IsDigit(before) {
			return true
		}
		before = r
	}
	return false
}
