package search

import (
	"golang.org/x/text/unicode/norm"

	"membridge/engine/text/lang"
)

// normal gives one form to what Unicode holds to be the same text, such as full-width and half-width letters.
func normal(text string) string { return norm.NFKC.String(text) }

// Words lists a text's words as the index holds them.
func Words(text string) []string { return lang.Index.Words(normal(text)) }

// normalWithOrigins also gives, for each offset in the normal form and for its end, the offset in the text.
func normalWithOrigins(text string) (string, []int) {
	out, origins := make([]byte, 0, len(text)), make([]int, 0, len(text)+1)
	var pieces norm.Iter
	for pieces.InitString(norm.NFKC, text); !pieces.Done(); {
		origin := pieces.Pos()
		for _, b := range pieces.Next() {
			out, origins = append(out, b), append(origins, origin)
		}
	}
	return string(out), append(origins, len(text))
}
