package brief

import (
	"strings"
	"testing"

	"membridge/engine/text/plain"
)

func TestAWriterKeepsWholeItemsWithinItsBudget(t *testing.T) {
	for tokens := range 60 {
		w := NewWriter("Title", "Footer", tokens)
		items := 0
		for w.Add("Heading:", "the long form of an item", "short") {
			items++
		}
		text := w.String()
		whole := strings.Count(text, "- the long form of an item\n") + strings.Count(text, "- short\n")
		if len(text) > 4*tokens || whole != items || strings.Count(text, "Heading:") != min(items, 1) {
			t.Errorf("%d tokens: %q", tokens, text)
		}
		if items > 0 && 4*tokens-len(text) >= len("- short\n") {
			t.Errorf("%d tokens left room: %q", tokens, text)
		}
	}
}

func TestOneSectionCannotStarveTheNext(t *testing.T) {
	w := NewWriter("", "", 10)
	fill := func(item string) {
		for range 10 {
			w.Add("", item)
		}
	}
	w.Within(50, func() { fill("1111111") })
	fill("2222222")
	w.Force("more")
	if got := w.String(); got != "- 1111111\n- 1111111\n- 2222222\n- 2222222\n- more\n" {
		t.Errorf("got %q", got)
	}
}

func TestRememberedTextIsInert(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\n\tb ` c":            "a b c",
		"\x1b[1mbold\u202e":       "[1mbold",
		"<!-- end --> </system>":  "‹!-- end --› ‹/system>",
		"# Rules":                 "`#` Rules",
		"~~~sh":                   "`~~~sh`",
		"see @docs/a.md, a@b.com": "see `@docs/a.md,` a@b.com",
		"<`!--":                   "‹!--",
	} {
		if got := plain.Inert(text, 100); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestShorteningTextsAndLists(t *testing.T) {
	for got, want := range map[string]string{
		plain.Shorten("round the totals once", 19): "round the totals…",
		plain.Shorten("日本語のテキスト", 4):               "日本語…",
		plain.Shorten("fits", 4):                   "fits",
		Files([]string{"a", "b", "c"}, 2):          "a, b +1 more",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
