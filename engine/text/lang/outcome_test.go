package lang

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestDid(t *testing.T) {
	long := strings.Repeat("word ", 30) + "end."
	for answer, want := range map[string]string{
		"Added robots.txt.": "Added robots.txt.",
		"Done.":             "Done.",
		"no full stop":      "no full stop",
		"Perfect! I fixed `total()` in **cart.js**.\n\nLet me know if you need more.":              "I fixed total() in cart.js.",
		"Sure, the test passes now. Would you like me to commit?":                                  "The test passes now.",
		"## Summary\n\nHere's what I changed:\n- Added [login](src/login.js)\n- Ignored `**/*.go`": "Added login. Ignored **/*.go",
		"Run this:\n```sh\nrm -rf build\n```":                                                      "Run this.",
		"Uses a cache,\ne.g. Redis v1.2. It is 2 * 3 times faster in __init__.py.":                 "Uses a cache, e.g. Redis v1.2. It is 2 * 3 times faster in __init__.py.",
		"修复了登录。添加了测试。":                                                                             "修复了登录。添加了测试。",
		long + " " + long:                                                                          long,
		"```\nonly code\n```":                                                                      "",
	} {
		if got := Outcome(answer); got != want {
			t.Errorf("Did(%q)\n = %q\nwant %q", answer, got, want)
		}
	}
}

func TestDidLeadsWithTheNews(t *testing.T) {
	long := "The cart " + strings.Repeat("really ", 40) + "rounds."
	for _, c := range []struct{ answer, want string }{
		{"All 12 tests pass. Here's the summary:\n\nTotals round once.", "Totals round once. All 12 tests pass."},
		{"Lint is clean — the import was unused.", "The import was unused. Lint is clean."},
		{"Done. Limit is 100, tests pass.", "Limit is 100, tests pass."},
		{"Fixed. Totals round once.", "Totals round once."},
		{"Let me think about this. Now I have the whole picture. The lock leaks.", "The lock leaks."},
		{"That's a fair point — the lock leaks.", "The lock leaks."},
		{"I see the problem: the lock leaks.", "The lock leaks."},
		{"<!-- state\nsaved -->\n<!-- more --> Totals round once.", "Totals round once."},
		{"Summary of changes:\n- Totals round once", "Totals round once"},
		{"Added a flag. It looks like:\n```\n-v\n```\nIt is off by default.", "Added a flag. It is off by default."},
		{"The lock is never released on errors:\n```\nreturn\n```", "The lock is never released on errors."},
		{"Rounded the totals. There are three reasons for that choice:\n- " + long, "Rounded the totals."},
		{"What I found in the end:\n- " + long, long},
		{"Two causes:\n- a lock\n- a timer", "Two causes: a lock. a timer"},
	} {
		if got := Outcome(c.answer); got != c.want {
			t.Errorf("Did(%q)\n = %q\nwant %q", c.answer, got, c.want)
		}
	}
}

func TestDidLeavesShortAnswersAndFindingsAlone(t *testing.T) {
	for _, answer := range []string{
		"Fixed.", "All tests pass.", "Fixed. All tests pass.", "Yes. It is cached.", "No.", "Let me check.",
		"Fixed, but only on Linux.", "Two tests fail. The mock is stale.", "The tests do not pass. The mock is stale.",
		"The button is now green. It was grey.", "Added tests that pass. They cover refunds.",
		"Tests pass because the mock hides the error. It needs a real server.",
	} {
		if got := Outcome(answer); got != answer {
			t.Errorf("Did(%q) = %q", answer, got)
		}
	}
}

func TestDidIsOneShortLine(t *testing.T) {
	piece := rapid.OneOf(
		rapid.String(),
		rapid.SampledFrom([]string{"\n", "```", ". ", "- ", "# ", "**", "Done", ", ", ":", " — ", "Tests pass", "<!--", "-->",
			"。", strings.Repeat("é", 200)}),
	)
	rapid.Check(t, func(t *rapid.T) {
		did := Outcome(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		if utf8.RuneCountInString(did) > MaxOutcome || strings.Contains(did, "\n") || !utf8.ValidString(did) {
			t.Fatalf("%q", did)
		}
	})
}
