package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokeniser splits text into words. Its uses differ only in which characters make a word.
type Tokeniser struct {
	inWord func(rune) bool
	// alone, if set, picks the characters that are each a word.
	alone func(rune) bool
}

// The words of Index, Identifiers and noteWords are stored, in the search index, fingerprints and note keys.
// A change to one of them needs a migration.
var (
	// Index splits as the search index does.
	Index = Tokeniser{inWord: isIndexed, alone: IsCJK}
	// IndexNames is Index with a name such as "test_empty_cart" kept whole.
	IndexNames = Tokeniser{inWord: func(r rune) bool { return isIndexed(r) || r == '_' }}
	// Identifiers splits a program's output.
	Identifiers = Tokeniser{inWord: func(r rune) bool { return isAlphanumeric(r) || r == '_' }}

	plainWords  = Tokeniser{inWord: isAlphanumeric}
	spokenWords = Tokeniser{inWord: func(r rune) bool { return unicode.IsLetter(r) || r == '\'' }}
	// noteWords keeps paths, versions and "c++" whole.
	noteWords = Tokeniser{
		inWord: func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("'._-/+#", r) },
		alone:  func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) },
	}
)

// Span is a word's place in a text, in bytes.
type Span struct{ Start, End int }

// Spans visits the place of each word.
func (t Tokeniser) Spans(text string, visit func(Span)) {
	start := -1
	for i, r := range text {
		inWord := t.inWord(r)
		alone := inWord && r >= utf8.RuneSelf && t.alone != nil && t.alone(r)
		if start >= 0 && (!inWord || alone) {
			visit(Span{start, i})
			start = -1
		}
		if alone {
			visit(Span{i, i + utf8.RuneLen(r)})
		} else if inWord && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		visit(Span{start, len(text)})
	}
}

// Split lists a text's words as they are written.
func (t Tokeniser) Split(text string) (words []string) {
	t.Spans(text, func(s Span) { words = append(words, text[s.Start:s.End]) })
	return words
}

// Words lists a text's words in lower case.
func (t Tokeniser) Words(text string) []string { return t.Split(strings.ToLower(text)) }

// Words lists a text's runs of letters and digits, in lower case.
func Words(text string) []string { return plainWords.Words(text) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isIndexed(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Mn, r)
}

// IsCJK covers the scripts that put no spaces between words. Each such character is indexed as a word.
// Marks that lengthen or repeat a character, such as "ー", belong to no one script: Unicode lists them as extenders.
func IsCJK(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Extender)
}
