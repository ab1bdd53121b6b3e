package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestAnyTextIsAQuery(t *testing.T) {
	for text, want := range map[string]string{
		"Why does the export deadlock?": `"export" OR "deadlock" OR "export deadlock"`,
		"what is it":                    `"what" OR "is" OR "it"`,
		"rules of checkout":             `"rules" OR "checkout"`,
		"src/cart.go cart's cart":       `"src cart go" OR "cart" OR "src cart go cart" OR "cart cart"`,
		`"gift card" “in cents”`:        `"gift card" AND "in cents"`,
		`"gift card" refund`:            `"gift card" AND ("gift card" OR "refund")`,
		`"unpaired NEAR( col:x*`:        `"unpaired" OR "near" OR "col x" OR "unpaired near" OR "near col x"`,
		"数据库":                           `"数 据" OR "据 库"`,
		"ﾗｰﾒﾝとＡＰＩの設計":                   `"ラ ー メ ン" OR "api" OR "の 設" OR "設 計"`,
		"?! --":                         "",
	} {
		if got := Parse(text).CloseMatch(); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestOtherFormsOfAQuery(t *testing.T) {
	if got := Parse("dead lo").Beginnings().Match(); got != `"dead"* OR "lo"*` {
		t.Errorf("prefixes: %s", got)
	}
	if got := Parse(`"dead lock" x`).Beginnings().Match(); got != "" {
		t.Errorf("a phrase was taken as a prefix: %s", got)
	}
	if got := Parse("cart webhooks retry").Longest(2); !slices.Equal(got, []string{`"webhooks"`, `"retry"`}) {
		t.Errorf("longest: %s", got)
	}
	if got := Subject(`Please fix the "gift card"`).Match(); got != `"gift" OR "card"` {
		t.Errorf("subject: %s", got)
	}
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "%dword ", i)
	}
	if found, total := Parse(long.String()).Coverage("3word 3word 99word"); found != 1 || total != maxTerms {
		t.Errorf("coverage: %d of %d", found, total)
	}
}

func TestIndexableSplitsCJKAndAddsTheMonth(t *testing.T) {
	got := strings.Fields(strings.ReplaceAll(Indexable("a数据", time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)), gap, " "))
	if !slices.Equal(got, []string{"a", "数", "据", "March", "2026"}) {
		t.Errorf("got %q", got)
	}
}

func TestASnippetShowsWhereMostTermsAre(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 40)
	snippet, parts := Parse("export deadlock").Snippet("export " + filler + "Exports\ndeadlocked. " + filler)
	var matches []string
	for _, part := range parts {
		if part.Match {
			matches = append(matches, part.Text)
		}
	}
	cut := strings.HasPrefix(snippet, "…") && strings.HasSuffix(snippet, "…")
	if !cut || !strings.Contains(snippet, "Exports · deadlocked.") || !slices.Equal(matches, []string{"Exports", "deadlocked"}) {
		t.Errorf("got %q, matching %q", snippet, matches)
	}
}

func TestASnippetIsAlwaysAShortPieceOfItsText(t *testing.T) {
	pieces := []string{"cart", "carts", " ", "\n", "数", "据", "é", "İ", "😀", "ｶ", "ﾞ", "Ａ", "㍿", "\u0301", "/", `"`}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		query, text := draw(8), draw(300)
		snippet, _ := Parse(query).Snippet(text)
		inner := strings.Trim(snippet, "…")
		isPiece := strings.Contains(oneLine(text), inner) || strings.Contains(oneLine(prose(text)), inner)
		if !utf8.ValidString(snippet) || len(inner) > snippetBytes+20 || !isPiece {
			t.Fatalf("%q in %q gave %q", query, text, snippet)
		}
	}
}

func TestSpelling(t *testing.T) {
	for query, want := range map[string]string{
		"the Dedlock": "the deadlock",
		"exprot":      "export",
		"carx":        "cart", // commoner than "card"
		"export":      "",
		"build2":      "",
		"zebra":       "",
	} {
		speller := NewSpeller(query)
		speller.Learn("Export deadlock, cart cart card, build1")
		if got := speller.Corrected(); got != want {
			t.Errorf("%s: got %q", query, got)
		}
	}
}
