package redact

import "strings"

const privateMarker = markerStart + ":private]"

// WithoutPrivate replaces what stands between <private> and </private>. A tag that is never closed reaches to the end.
func WithoutPrivate(s string) string {
	s, _ = cutPrivate(s, 0)
	return s
}

// cutPrivate takes the number of tags that are open where s begins, and returns the number open where it ends.
func cutPrivate(s string, depth int) (string, int) {
	var kept strings.Builder
	done := 0
	for i := until(s, 0, "<"); i < len(s); i = until(s, i+1, "<") {
		end, closes := privateTag(s, i)
		switch {
		case end == 0:
		case closes && depth > 0:
			depth--
			done = end
		case closes, isMention(s, i, end):
		case depth == 0:
			kept.WriteString(s[done:i])
			kept.WriteString(privateMarker)
			depth++
		default:
			depth++
		}
	}
	if depth > 0 {
		return kept.String(), depth
	}
	return kept.String() + s[done:], 0
}

// privateTag returns the end of the tag at i, or 0.
func privateTag(s string, i int) (end int, closes bool) {
	name := skip(s, i+1, slash|blank)
	if !hasPrefixFold(s[name:], "private") {
		return 0, false
	}
	end = skip(s, name+len("private"), blank)
	if at(s, end) != '>' {
		return 0, false
	}
	return end + 1, strings.Contains(s[i:name], "/")
}

// isMention recognises the tag's own name in backticks, with no closing tag as the next one after it.
func isMention(s string, start, end int) bool {
	if at(s, start-1) != '`' || at(s, end) != '`' {
		return false
	}
	for i := until(s, end, "<"); i < len(s); i = until(s, i+1, "<") {
		if next, closes := privateTag(s, i); next > 0 {
			return !closes
		}
	}
	return true
}
