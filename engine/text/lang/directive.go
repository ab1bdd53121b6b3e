package lang

import (
	"strings"

	"membridge/engine/text/plain"
)

// directive finds the words with which people lay down how something must be done.
var directive = plain.Pattern(
	`(?i)\b(?:don['’]?t|do not|never|always|must|keep|leave|only|instead|without|avoid|no need|make sure|use|not)\b`,
)

// IsDirective reports whether a text lays down how something must be done.
func IsDirective(text string) bool { return directive().MatchString(text) }

// shortMessage is the length up to which a message is kept whole or not at all.
const shortMessage = 300

// Gist is a message's start and its sentences that lay something down, in about `room` bytes. Each gap is marked.
func Gist(message string, room int) string {
	if len(message) <= shortMessage {
		return message
	}
	var parts []string
	for _, s := range messageSentences.split(message) {
		text := strings.TrimLeft(s.text+strings.TrimSuffix(s.stop, "\n"), " \t\f\r")
		if text == "" {
			continue
		}
		if parts == nil {
			text = plain.Shorten(text, shortMessage)
		}
		if parts == nil || IsDirective(text) && len(text) <= room {
			parts = append(parts, strings.TrimSpace(text))
			room -= len(text) + len(" … ")
		} else if parts[len(parts)-1] != "…" {
			parts = append(parts, "…")
		}
	}
	return strings.Join(parts, " ")
}
