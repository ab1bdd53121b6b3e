package lang

import (
	"slices"
	"strings"
)

// A note made only of these words reports the state of a moment.
const statusWords = ` all the test tests suite build builds ci lint pass passes passed passing green fail fails failed failing is are was now done fixed
	works work working ok okay good looks fine it everything succeeded succeeds successful successfully finished completed complete task none nothing n/a
	no yes thanks ran run and a typo typos again todo wip saved committed pushed changes `

var transientStarts = []string{"currently ", "right now", "i am ", "i'm ", "i will now", "i'll ", "let me ", "working on ", "about to ", "just ran ", "just fixed ", "now running ", "next i "}

// Noise says why a text is not worth keeping, or returns "".
func Noise(text string) string {
	words := tokens(text)
	lower := strings.ReplaceAll(strings.ToLower(text), "’", "'")
	switch {
	case len(words) == 0:
		return "it is empty"
	case !slices.ContainsFunc(words, func(w string) bool {
		return !strings.Contains(strings.ReplaceAll(statusWords, "\n\t", " "), " "+w+" ") && strings.Trim(w, "0123456789") != ""
	}):
		return "it is a passing status, which the feed already has"
	case slices.ContainsFunc(transientStarts, func(start string) bool { return strings.HasPrefix(lower, start) }) && len(words) <= 8:
		return "it is about the moment, and will not stay true"
	}
	return ""
}
