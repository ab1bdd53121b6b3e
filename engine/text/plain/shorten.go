package plain

import (
	"strings"
	"unicode/utf8"
)

// ShortID is enough of an entry's or a task's id for `membridge show`.
func ShortID(id string) string { return id[:min(len(id), 8)] }

// Shorten cuts text to `limit` characters, between words where it can.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	cut := string([]rune(text)[:limit-1])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)*2/3 {
		cut = cut[:space]
	}
	return cut + "…"
}
