package lang

import (
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

const (
	// minQuote is the fewest bytes that can say something.
	minQuote = 6
	// copiedRun is how many words in a row show that one text copies another.
	copiedRun = 3
)

// Quote is where some words stand in a text.
type Quote struct {
	// Text is the words as they are written there, and Whole the sentences that hold them.
	Text, Whole string
	// Sentences has the numbers of those.
	Sentences []int
}

// FindQuote looks for a quotation's words in a text, whatever their case and the marks between them.
func FindQuote(text, quote string) (found Quote, ok bool) {
	quote = strings.TrimSpace(quote)
	wanted := Index.Words(quote)
	if len(quote) < minQuote || len(wanted) == 0 {
		return found, false
	}
	var spans []Span
	Index.Spans(text, func(s Span) { spans = append(spans, s) })
	isWord := func(s Span, word string) bool { return strings.ToLower(text[s.Start:s.End]) == word }
	for i := 0; i+len(wanted) <= len(spans); i++ {
		if slices.EqualFunc(spans[i:i+len(wanted)], wanted, isWord) {
			found = quoteAt(text, Span{spans[i].Start, spans[i+len(wanted)-1].End})
			if strings.Contains(found.Whole, quote) {
				found.Text = quote
			}
			return found, true
		}
	}
	return found, false
}

func quoteAt(text string, at Span) Quote {
	found := Quote{Text: text[at.Start:at.End]}
	start := 0
	for i, s := range quotedSentences.split(text) {
		end := start + len(s.text) + len(s.stop)
		if start < at.End && end > at.Start {
			found.Whole += text[start:end]
			found.Sentences = append(found.Sentences, i)
		}
		start = end
	}
	found.Whole = strings.TrimSpace(found.Whole)
	return found
}

var quotedSentences = splitter{stop: plain.Pattern(`[.!?]+\s|[。！？\n]`), goesOn: endsInAbbreviation}

// IsBorrowed reports whether a text mostly copies another, and has little to do with the words on which it claims to rest.
func IsBorrowed(text, claimed, other string) bool {
	subject := parse(text).words
	said := parse(claimed)
	if 2*countMissing(subject, slices.Concat(said.words, said.reason, said.declined)) <= len(subject) {
		return false
	}
	words := Index.Words(text)
	source := " " + strings.Join(Index.Words(other), " ") + " "
	copied := map[int]bool{}
	for i := 0; i+copiedRun <= len(words); i++ {
		if strings.Contains(source, " "+strings.Join(words[i:i+copiedRun], " ")+" ") {
			for j := range copiedRun {
				copied[i+j] = true
			}
		}
	}
	return 2*len(copied) > len(words)
}

// Essence is the same for two wordings of a note that differ only in filler and order.
func Essence(text string) string {
	c := parse(text)
	essence := slices.Concat(slices.Sorted(slices.Values(c.words)), c.numbers)
	if c.negative {
		essence = append(essence, "not")
	}
	return strings.Join(essence, " ")
}

// Statements lists a document's lines, and each sentence of them.
func Statements(text string) []string {
	all := strings.Split(text, "\n")
	for _, s := range quotedSentences.split(text) {
		all = append(all, s.text)
	}
	return all
}
