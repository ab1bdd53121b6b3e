package redact

import "strings"

// escapeLen is the length of the terminal colour code at the start of s, raw or spelled out, or 0.
func escapeLen(s string) int {
	for _, opening := range [...]string{"\x1b[", `\u001b[`, `\x1b[`, `\033[`, `\e[`, "^[["} {
		if !hasPrefixFold(s, opening) {
			continue
		}
		end := len(opening)
		for is(at(s, end), digit) || at(s, end) == ';' {
			end++
		}
		if at(s, end) == 'm' || at(s, end) == 'K' {
			return end + 1
		}
	}
	return 0
}

func hasColours(s string) bool {
	for from := 0; ; {
		n := strings.IndexByte(s[from:], '[')
		if n < 0 {
			return false
		}
		from += n + 1
		if end := skip(s, from, digit); end > from && (at(s, end) == 'm' || at(s, end) == ';') {
			return true
		}
	}
}

// throughColours runs find on a text as a terminal would show it, and places what it finds in the text itself.
func throughColours(s string, find func(string) []span) []span {
	shown := make([]byte, 0, len(s))
	places := make([]int32, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\x1b' || s[i] == '\\' || s[i] == '^' {
			if n := escapeLen(s[i:]); n > 0 {
				i += n - 1
				continue
			}
		}
		shown = append(shown, s[i])
		places = append(places, int32(i))
	}
	var spans []span
	for _, found := range find(string(shown)) {
		spans = appendOutsideMarkers(spans, s, span{int(places[found.start]), int(places[found.end-1]) + 1, found.rule})
	}
	return spans
}
