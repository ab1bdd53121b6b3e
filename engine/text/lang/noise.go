package lang

import (
	"slices"
	"strings"
)

// Noise says why a text is not worth keeping, or returns "".
func Noise(text string) string {
	words := tokens(text)
	lower := strings.ReplaceAll(strings.ToLower(text), "’", "'")
	switch {
	case len(words) == 0:
		return "it is empty"
	case !slices.ContainsFunc(words, func(w string) bool { return !isStatusWord(w) && strings.Trim(w, "0123456789") != "" }):
		return "it is a passing status, which the feed already has"
	case slices.ContainsFunc(transientStarts, func(start string) bool { return strings.HasPrefix(lower, start) }) && len(words) <= 8:
		return "it is about the moment, and will not stay true"
	}
	return ""
}
