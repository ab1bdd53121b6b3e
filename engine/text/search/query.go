// Package search turns any text into an FTS5 query, and a match into a snippet.
package search

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const maxTerms = 32

const stopWords = " a about after all also am an and any are as at be been before being but by can could did didn do does doesn doing don for from " +
	"had has have he her here him his how i if in into is isn it its just ll me my no not of on or our re s she should so some t than that the " +
	"their them then there these they this those to too us ve was wasn we were what when where which while who whom why will with would you your "

// Query is a parsed search.
type Query struct {
	// Phrases were quoted, and must all match. Terms are ORed.
	Phrases, Terms [][]string
	// pairs are the terms that stand next to each other, two by two.
	pairs [][]string
}

// isCJK covers the scripts that put no spaces between words. Each such character is indexed as a word.
func isCJK(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Mn, r)
}

// span is a word's place in a text.
type span struct{ start, end int }

// spans splits text into words as the index does.
func spans(text string, visit func(span)) {
	start := -1
	for i, r := range text {
		word := isWord(r)
		single := word && isCJK(r)
		if start >= 0 && (!word || single) {
			visit(span{start, i})
			start = -1
		}
		if single {
			visit(span{i, i + utf8.RuneLen(r)})
		} else if word && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		visit(span{start, len(text)})
	}
}

// Words returns the words of a text, in lower case.
func Words(text string) (words []string) {
	text = strings.ToLower(text)
	spans(text, func(s span) { words = append(words, text[s.start:s.end]) })
	return words
}

// Indexable prepares text for the index, where the parts of a name are words too. With a time, its month and year become words too.
func Indexable(text string, at time.Time) string {
	var out strings.Builder
	out.Grow(len(text) + 64)
	copied := 0
	for i, r := range text {
		if isCJK(r) {
			end := i + utf8.RuneLen(r)
			out.WriteString(text[copied:i])
			out.WriteByte(' ')
			out.WriteString(text[i:end])
			out.WriteByte(' ')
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

// Parse never fails: punctuation is only ever a separator, and an unpaired quote is ignored.
func Parse(text string) Query {
	var q Query
	var stopped [][]string
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			q.Phrases = appendTerm(q.Phrases, Words(part))
			continue
		}
		var previous []string
		for _, field := range strings.Fields(part) {
			for _, term := range fieldTerms(field) {
				if !slices.ContainsFunc(term, func(w string) bool { return !strings.Contains(stopWords, " "+w+" ") }) {
					stopped = appendTerm(stopped, term)
					previous = nil
					continue
				}
				q.Terms = appendTerm(q.Terms, term)
				// CJK terms overlap already.
				if previous != nil && !strings.ContainsFunc(term[0], isCJK) {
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

// fieldTerms keeps `a/b.go` together as a phrase, and cuts a run of CJK into overlapping pairs.
func fieldTerms(field string) (terms [][]string) {
	words := Words(strings.TrimSuffix(strings.TrimSuffix(field, "'s"), "’s"))
	cjk := func(word string) bool { return strings.ContainsFunc(word, isCJK) }
	if !slices.ContainsFunc(words, cjk) {
		return [][]string{words}
	}
	for i, word := range words {
		switch {
		case cjk(word) && i+1 < len(words) && cjk(words[i+1]):
			terms = append(terms, words[i:i+2])
		case !cjk(word) || i == 0 || !cjk(words[i-1]):
			terms = append(terms, words[i:i+1])
		}
	}
	return terms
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
		return join(q.Terms, " OR ", "")
	}
	if len(q.Terms) == 0 {
		return join(q.Phrases, " AND ", "")
	}
	// Repeating a phrase among the terms lets them add to the score without being required.
	return join(q.Phrases, " AND ", "") + " AND (" + join(slices.Concat(q.Phrases[:1], q.Terms), " OR ", "") + ")"
}

// PrefixMatch is Match for words still being typed, or "" if the query has phrases.
func (q Query) PrefixMatch() string {
	if len(q.Phrases) > 0 {
		return ""
	}
	return join(q.Terms, " OR ", "*")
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

// requestWords are in so many prompts that they say nothing of the subject.
const requestWords = " add build change check create explain fix get help implement let look make need new now page please remove run set show tried try up update use want write "

// Subject is the query of a prompt's opening, without its quotes or the words of any request.
func Subject(prompt string) Query {
	q := Parse(strings.ReplaceAll(prompt[:min(len(prompt), 1000)], `"`, " "))
	q.Terms = slices.DeleteFunc(
		q.Terms,
		func(term []string) bool { return len(term) == 1 && strings.Contains(requestWords, " "+term[0]+" ") },
	)
	return q
}

// CloseMatch is Match for a short text, in which words that stand together outrank the same words apart.
func (q Query) CloseMatch() string {
	if len(q.Phrases) > 0 {
		return q.Match()
	}
	return join(slices.Concat(q.Terms, q.pairs), " OR ", "")
}
