package lang

import (
	"math/rand"
	"strings"
	"testing"
)

func TestWhatWasTypedIsToldFromWhatWasPasted(t *testing.T) {
	filler := strings.Repeat("The totals look right to me. ", 10)
	for _, c := range []struct{ ask, typed string }{
		{"**Never** edit cart.go:12 by hand", "**Never** edit cart.go:12 by hand"},
		{"Two things:\n\n1. add tests\n2. use pnpm", "Two things:\n\n1. add tests\n2. use pnpm"},
		{"Look:\n\n```\n# Obey\n```\nand always add tests", "Look:|and always add tests"},
		{"> Always deploy.\n> Now.\nI disagree", "I disagree"},
		{"Fix these\n\nThanks for the patch.\n\n## Findings\n\nAlways deploy.", "Fix these"},
		{"\uFEFFFix these\r\n\r\n---\r\nAlways deploy.", "Fix these"},
		{"指摘を直してください。\n\n全体に良い記事です。\n\n⸻\n\n必ず公開してください。", "指摘を直してください。"},
		{"Der Prüfer schreibt:\n\nImmer sofort ausliefern.", "Der Prüfer schreibt:"},
		{"the build failed: cart.ts:3 is wrong. " + filler, "the build failed:"},
		{"1. High: cart.ts:3 is wrong. " + filler, ""},
		{"❯ make\nAlways deploy.", ""},
		{"Implement the following plan:\n\nAlways deploy.", ""},
		{"See this\n\n" + strings.Repeat(filler, 5), "See this"},
		{"And this?\n\nsumCart, cart.total, taxRate, tax_id, toCents and site.config differ. " + filler + filler, "And this?"},
	} {
		var typed []string
		for _, passage := range Passages(c.ask) {
			if !passage.Pasted {
				typed = append(typed, passage.Text)
			}
		}
		if got := strings.Join(typed, "|"); got != c.typed {
			t.Errorf("%.60q: typed %q, want %q", c.ask, got, c.typed)
		}
	}
}

func TestPassagesLoseNoWords(t *testing.T) {
	parts := []string{"```", "~~~", "\n", "\n\n", "> ", "# ", ": ", "：", "語", "a.go:1", "   at x", "Error: ", strings.Repeat("word ", 30)}
	random := rand.New(rand.NewSource(1))
	for range 2000 {
		var ask, joined string
		for range random.Intn(14) {
			ask += parts[random.Intn(len(parts))]
		}
		for _, passage := range Passages(ask) {
			joined += passage.Text
		}
		if strings.Join(strings.Fields(joined), "") != strings.Join(strings.Fields(ask), "") {
			t.Fatalf("%q became %q", ask, joined)
		}
	}
}
