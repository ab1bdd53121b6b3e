package shell

import (
	"strings"

	"membridge/engine/text/plain"
)

// errorStart is where an error's message begins in a line that may open with someone's own words.
var errorStart = plain.Pattern(`\b(?:Type error|\w*Error|\w+Exception|error(?: TS\d+|\[E\d+\])?|panic|fatal): +\S+ \S+ \S`, `⨯ \S+ \S`)

// Pasted picks the error lines from a message, in which most lines are not a command's output.
func Pasted(message string) string {
	var found []string
	for _, line := range linesOf(message) {
		if len(found) >= mostOfAKind {
			break
		}
		if diagnostic().MatchString(line) || failedTest().MatchString(line) {
			found = append(found, line)
		} else if strings.Contains(line, ": ") || strings.Contains(line, "⨯") {
			if at := errorStart().FindStringIndex(line); at != nil {
				found = append(found, line[at[0]:])
			}
		}
	}
	return fit(found)
}
