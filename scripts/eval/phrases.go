package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"membridge/engine/memory"
)

const (
	phraseWords = 6
	mostPhrases = 200
)

var (
	// Japanese has no spaces, so there a word is a run of one script.
	typedWord = regexp.MustCompile(`\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+|[\p{Latin}\d][!-~\p{Latin}’]*`)
	notWord   = regexp.MustCompile(`[^\pL\pN]+`)
)

// measurePhrases searches for running words that one ask alone holds. Asks and words are drawn with a fixed seed.
func measurePhrases(h *History) error {
	entries, err := h.Entries()
	if err != nil {
		return err
	}
	var asks []string
	for _, entry := range entries {
		asks = append(asks, lettersOf(entry.Ask))
	}
	random := rand.New(rand.NewPCG(1, 2))
	var first tally
	var took time.Duration
	for _, i := range random.Perm(len(entries)) {
		phrase := drawPhrase(random, entries[i].Ask)
		letters := lettersOf(phrase)
		holds := func(ask string) bool { return strings.Contains(ask, letters) }
		if first.tries == mostPhrases || phrase == "" || slices.ContainsFunc(asks[:i], holds) || slices.ContainsFunc(asks[i+1:], holds) {
			continue
		}
		var found memory.SearchResults
		start := time.Now()
		if err := h.Run(&found, "search", "--project", entries[i].ProjectID, "--limit", "5", "--", phrase); err != nil {
			return err
		}
		took += time.Since(start)
		if !first.count(len(found.Results) > 0 && found.Results[0].Entry != nil && *found.Results[0].Entry == entries[i].ID) {
			detail(entries[i].ID, phrase)
		}
	}
	report("Typed phrases", "%s, in %d ms each", first, took.Milliseconds()/int64(max(first.tries, 1)))
	return nil
}

// drawPhrase gives some running words from one line of an ask, as they were typed, or "" if no line has enough.
func drawPhrase(random *rand.Rand, ask string) string {
	var phrases []string
	for line := range strings.Lines(ask) {
		words := typedWord.FindAllStringIndex(line, -1)
		for i := 0; i+phraseWords <= len(words); i++ {
			phrases = append(phrases, line[words[i][0]:words[i+phraseWords-1][1]])
		}
	}
	if len(phrases) == 0 {
		return ""
	}
	return phrases[random.IntN(len(phrases))]
}

func lettersOf(text string) string { return notWord.ReplaceAllString(strings.ToLower(text), "") }
