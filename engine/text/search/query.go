// Package search turns any text into an FTS5 query, and a match into a snippet.
package search

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"membridge/engine/text/lang"
)

const maxTerms = 32

// gap is a zero-width space. It parts words for the index, and can be taken out again.
const gap = "\u200b"

// Query is a parsed search.
type Query struct {
	// Phrases were quoted, and must all match. Terms are ORed.
	Phrases, Terms [][]string
	// pairs are the terms that stand next to each other, two by two.
	pairs [][]string
	// words are all that was typed, in order.
	words []string
	// suffix is "*" when the terms are only the beginnings of words.
	suffix string
}

// Indexable prepares text for the index, where the parts of a name are words too. With a time, its month and year become words too.
func Indexable(text string, at time.Time) string {
	text = normal(text)
	var out strings.Builder
	out.Grow(len(text) + 64)
	copied := 0
	for i, r := range text {
		if lang.IsCJK(r) {
			end := i + utf8.RuneLen(r)
			out.WriteString(text[copied:i])
			out.WriteString(gap)
			out.WriteString(text[i:end])
			out.WriteString(gap)
			copied = end
		}
	}
	out.WriteString(text[copied:])
	writeHumps(&out, text)
	if !at.IsZero() {
		out.WriteString(at.Format("\nJanuary 2006\n"))
	}
	return out.String()
}

// Readable joins the characters that Indexable parted.
func Readable(indexed string) string { return strings.ReplaceAll(indexed, gap, "") }

// Parse never fails: punctuation is only ever a separator, and an unpaired quote is ignored.
func Parse(text string) Query {
	text = normal(text)
	q := Query{words: lang.Index.Words(text)}
	var stopped [][]string
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			q.Phrases = appendTerm(q.Phrases, lang.Index.Words(part))
			continue
		}
		var previous []string
		for _, field := range strings.Fields(part) {
			for _, term := range fieldTerms(field) {
				if isGrammar(term) {
					stopped = appendTerm(stopped, term)
					previous = nil
					continue
				}
				q.Terms = appendTerm(q.Terms, term)
				// CJK terms overlap already.
				if previous != nil && !strings.ContainsFunc(term[0], lang.IsCJK) {
					q.pairs = appendTerm(q.pairs, slices.Concat(previous, term))
				}
				previous = term
			}
		}
	}
	if q.IsEmpty() {
		q.Terms = stopped
	}
	return q
}

// isGrammar is true of stop words, and of a lone hiragana, which is a particle.
func isGrammar(term []string) bool {
	return len(term) == 1 && strings.TrimFunc(term[0], isHiragana) == "" ||
		!slices.ContainsFunc(term, func(w string) bool { return !lang.IsStopWord(w) })
}

// fieldTerms keeps `a/b.go` together as a phrase, and a run of katakana too. It cuts other CJK into overlapping pairs.
func fieldTerms(field string) (terms [][]string) {
	words := lang.Index.Words(strings.TrimSuffix(strings.TrimSuffix(field, "'s"), "’s"))
	if !slices.ContainsFunc(words, startsCJK) {
		return [][]string{words}
	}
	for len(words) > 0 {
		run := words[:runLength(words)]
		words = words[len(run):]
		if len(run) == 1 || isIn(unicode.Katakana, run[0]) {
			terms = append(terms, run)
			continue
		}
		for i := range len(run) - 1 {
			terms = append(terms, run[i:i+2])
		}
	}
	return terms
}

// runLength counts the first words that are all katakana, or all other CJK. An extender goes with either.
func runLength(words []string) int {
	length := 1
	for startsCJK(words[0]) && length < len(words) && startsCJK(words[length]) &&
		(isIn(unicode.Extender, words[length]) || isIn(unicode.Katakana, words[length]) == isIn(unicode.Katakana, words[0])) {
		length++
	}
	return length
}

func isIn(table *unicode.RangeTable, word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.Is(table, first)
}

func appendTerm(terms [][]string, term []string) [][]string {
	if len(term) == 0 || len(terms) >= maxTerms ||
		slices.ContainsFunc(terms, func(t []string) bool { return slices.Equal(t, term) }) {
		return terms
	}
	return append(terms, term[:min(len(term), maxTerms)])
}

// IsEmpty reports whether the text held no word.
func (q Query) IsEmpty() bool { return len(q.Phrases)+len(q.Terms) == 0 }

// Match is the FTS5 expression.
func (q Query) Match() string {
	if len(q.Phrases) == 0 {
		return join(q.Terms, " OR ", q.suffix)
	}
	if len(q.Terms) == 0 {
		return join(q.Phrases, " AND ", "")
	}
	// Repeating a phrase among the terms lets them add to the score without being required.
	return join(q.Phrases, " AND ", "") + " AND (" + join(slices.Concat(q.Phrases[:1], q.Terms), " OR ", "") + ")"
}

// Beginnings is the query for words still being typed. It is empty if the query has phrases.
func (q Query) Beginnings() Query {
	if len(q.Phrases) > 0 {
		return Query{}
	}
	return Query{Terms: q.Terms, suffix: "*"}
}

// FullMatch is the FTS5 expression for a text that holds every term.
func (q Query) FullMatch() string { return join(slices.Concat(q.Phrases, q.Terms), " AND ", q.suffix) }

// RunningMatch is the FTS5 expression for all the words in their order, or "" if there are not several.
func (q Query) RunningMatch() string {
	if len(q.words) < 2 {
		return ""
	}
	return join(appendTerm(nil, q.words), "", "")
}

func join(terms [][]string, operator, suffix string) string {
	quoted := make([]string, len(terms))
	for i, term := range terms {
		quoted[i] = `"` + strings.Join(term, " ") + `"` + suffix
	}
	return strings.Join(quoted, operator)
}

// Longest returns an FTS5 expression for each of the longest terms, which tend to be the rarest.
func (q Query) Longest(count int) (matches []string) {
	for i := range q.Terms {
		matches = append(matches, join(q.Terms[i:i+1], "", ""))
	}
	slices.SortStableFunc(matches, func(a, b string) int { return len(b) - len(a) })
	return matches[:min(len(matches), count)]
}

// Subject is the query of a prompt's opening, without its quotes or the words of any request.
func Subject(prompt string) Query {
	q := Parse(strings.ReplaceAll(prompt[:min(len(prompt), 1000)], `"`, " "))
	q.Terms = slices.DeleteFunc(q.Terms, func(term []string) bool { return len(term) == 1 && lang.IsRequestWord(term[0]) })
	return q
}

// CloseMatch is Match for a short text, in which words that stand together outrank the same words apart.
func (q Query) CloseMatch() string {
	if len(q.Phrases) > 0 {
		return q.Match()
	}
	return join(slices.Concat(q.Terms, q.pairs), " OR ", q.suffix)
}
