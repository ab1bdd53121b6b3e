package lang

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

// splitter cuts text into sentences. Its uses differ only in what ends one.
type splitter struct {
	stop func() *regexp.Regexp
	// goesOn, if set, turns down a stop, given the sentence up to it.
	goesOn func(sentence) bool
	// most, if set, is how many stops to look for. The rest of the text is one sentence.
	most int
}

var (
	answerSentences  = splitter{stop: plain.Pattern(`[.!?] |[。！？]`), goesOn: endsInAbbreviation}
	replySentences   = splitter{stop: plain.Pattern(`[.!?] +|\n`)}
	remarkSentences  = splitter{stop: plain.Pattern(`[.!:](?:\s+|$)|\n+`), most: 7}
	messageSentences = splitter{stop: plain.Pattern(`[.!?] |\n`), goesOn: isLoneMark}
	askClauses       = splitter{stop: plain.Pattern(`[.?!:;](?:\s|$)|[。？！\n]`)}
)

// sentence is some text and what ended it. The last of a text has no stop, and may be empty.
type sentence struct{ text, stop string }

func (p splitter) split(text string) (all []sentence) {
	start := 0
	for _, at := range p.stop().FindAllStringIndex(text, cmp.Or(p.most, -1)) {
		s := sentence{text[start:at[0]], text[at[0]:at[1]]}
		if p.goesOn != nil && p.goesOn(s) {
			continue
		}
		all = append(all, s)
		start = at[1]
	}
	return append(all, sentence{text: text[start:]})
}

// endsInAbbreviation also holds for a mark that follows no word.
func endsInAbbreviation(s sentence) bool {
	if !strings.HasSuffix(s.stop, " ") {
		return false
	}
	word := s.text[strings.LastIndexAny(s.text, " (")+1:]
	return word == "" || slices.Contains(abbreviations, strings.ToLower(word))
}

func isLoneMark(s sentence) bool { return s.stop != "\n" && strings.TrimSpace(s.text) == "" }
