package search

import (
	"slices"
	"strings"
	"unicode"

	"membridge/engine/text/lang"
)

// humps splits a name such as "parseHTTPHeader" at its capitals. Any other word has none.
func humps(word string) (parts []lang.Span) {
	isLower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	isUpper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	start := 0
	for i := 1; i < len(word) && len(word) <= maxName; i++ {
		if isUpper(i) && (!isUpper(i-1) || isLower(i+1) && isLower(i+2)) {
			parts = append(parts, lang.Span{Start: start, End: i})
			start = i
		}
	}
	if start == 0 {
		return nil
	}
	return append(parts, lang.Span{Start: start, End: len(word)})
}

// maxName is in bytes. A longer word is encoded data.
const maxName = 80

// writeHumps adds the words within each of a text's names, once.
func writeHumps(out *strings.Builder, text string) {
	seen := map[string]bool{}
	lang.Index.Spans(text, func(s lang.Span) {
		word := text[s.Start:s.End]
		parts := humps(word)
		if parts == nil || seen[word] {
			return
		}
		seen[word] = true
		out.WriteByte('\n')
		for _, part := range parts {
			out.WriteString(word[part.Start:part.End])
			out.WriteByte(' ')
		}
	})
}

// Names lists the names from code that a text holds, such as "checkExpiry" or "test_empty_cart", the longest first.
func Names(text string) (names []string) {
	const shortest = 8
	// The parts of a path name a place, which many pieces of work share.
	text = strings.Join(slices.DeleteFunc(strings.Fields(text), func(field string) bool {
		return strings.Contains(field, "/") && !strings.HasPrefix(field, "Test")
	}), " ")
	for _, word := range lang.IndexNames.Split(text) {
		word = strings.Trim(word, "_")
		// A product's name, such as "PostgreSQL" or "TypeScript", opens with a capital and has two parts.
		isCamel := len(humps(word)) > 2 || len(humps(word)) == 2 && (unicode.IsLower(rune(word[0])) || strings.HasPrefix(word, "Test"))
		if len(word) >= shortest && len(word) <= maxName && (isCamel || strings.Contains(word, "_")) && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

// Phrase is the FTS5 expression for a text's words in their order, or "" if it has none.
func Phrase(text string) string { return join(appendTerm(nil, Words(text)), "", "") }
