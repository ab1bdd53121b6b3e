package lang

import (
	"cmp"
	"slices"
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

// letters is a text without its case, spaces and punctuation, or nil if it has a word that marks it as English.
func letters(text string) []rune {
	isEnglish := func(word string) bool { return isFillerWord(word) || isNegation(word) }
	isOtherScript := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	if !strings.ContainsFunc(text, isOtherScript) && slices.ContainsFunc(tokens(text), isEnglish) {
		return nil
	}
	return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !isAlphanumeric(r) && !unicode.IsMark(r) })
}

// nearlySame reports whether two thirds of the longer text are the other. The rest may be a "not", in any language.
func nearlySame(a, b []rune) bool {
	const longest = 300 // the comparison is quadratic
	allowed := max(len(a), len(b)) / 3
	if min(len(a), len(b)) == 0 || max(len(a)-len(b), len(b)-len(a)) > allowed {
		return false
	}
	// Other numbers name other things, as in a list of regions.
	if !slices.Equal(digitsOf(a), digitsOf(b)) {
		return false
	}
	return Distance(a[:min(len(a), longest)], b[:min(len(b), longest)]) <= min(allowed, longest/3)
}

func digitsOf(text []rune) []rune {
	return slices.DeleteFunc(slices.Clone(text), func(r rune) bool { return !unicode.IsDigit(r) })
}

// Distance counts the insertions, deletions, substitutions and swaps between two words.
func Distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			substitute := above[j]
			if a[i] != b[j] {
				substitute++
			}
			row[j+1] = min(substitute, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
