package lang

import (
	"strings"
	"testing"
)

func lasting(message string) string {
	var texts []string
	for _, said := range Sayings(message) {
		if said.Lasting {
			texts = append(texts, said.Text)
		}
	}
	return strings.Join(texts, " | ")
}

func TestStandingInstructionsAndRevertsAreFound(t *testing.T) {
	for message, want := range map[string]string{
		"never force-push here":                               "Never force-push here",
		"No, use pnpm, not npm.":                              "Use pnpm, not npm",
		"Looks good. Also, always run the linter first!":      "Always run the linter first",
		"from now on write commit subjects in the imperative": "From now on write commit subjects in the imperative",
		"please don’t mock the database, it hides bugs":       "Don't mock the database, it hides bugs",
		"Don't add dependencies in this repo":                 "Don't add dependencies in this repo",
		"```\nx\n```\n- we never edit generated files":        "We never edit generated files",
		"revert the Redis cache because failover drops carts": "Reverted the Redis cache: failover drops carts",
		"Undo that. It broke the login page.":                 "Reverted a change: It broke the login page",
	} {
		if got := lasting(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestWordsOfTheMomentAreNot(t *testing.T) {
	for _, message := range []string{
		"",
		"never mind, we'll look later",
		"Always fails on the second run",
		"never called from main",
		"should we always use tabs?",
		"don't commit yet, it is not ready",
		"never do that again",
		"if the cart is empty, always show the banner",
		"don't run the migrations, the database is down",
		"don't change the header",
		"revert the last commit",
		"revert the rename, I liked the old name",
		"> Never use the root account",
		"```\nAlways use tabs\n```",
		"Always use tabs.\n" + strings.Repeat("a pasted page ", 100),
		"always log in with [redacted]",
	} {
		if got := lasting(message); got != "" {
			t.Errorf("%q gives %q", message, got)
		}
	}
}
