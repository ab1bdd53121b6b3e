package lang

import (
	"strings"

	"membridge/engine/text/plain"
)

// laterWork takes only verbs that change files: "then push" and "then tell me" may well be done with no edit.
var laterWork = plain.Pattern(`(?is)(?:[,;.!]|\band)\s+(?:then|after that|afterwards)[,:]?\s+(?:please |let'?s |we can )?` +
	`((?:(?:do|start|start on|start with|move on to) (?:number |item |step |phase |issue |#)?\d|` +
	`(?:implement|fix|refactor|tackle|work on)\b).*)$`)

// LaterWork is the change that a short ask puts after another step, as in "merge it, then do number 5".
func LaterWork(ask string) string {
	match := laterWork().FindStringSubmatch(ask)
	if match == nil || len(ask) > 300 || EndsInQuestion(ask) {
		return ""
	}
	return strings.TrimRight(match[1], ".! \n")
}
