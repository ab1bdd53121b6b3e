package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"membridge/engine/memory"
)

const (
	// MaxMessage is about the most that people type. A longer message is mostly pasted, and so not their own words.
	MaxMessage  = 1200
	maxSentence = 240
	maxQuote    = 400
)

// Saying is a sentence of the user's that may be worth a note.
type Saying struct {
	Kind memory.NoteKind
	// Text is the note, and Quote the user's words around it.
	Text, Quote string
	// Key is the same for two wordings that differ only in filler.
	Key string
	// Lasting is set when the words themselves say that it holds beyond the moment. Others count only once repeated.
	Lasting bool
	// AboutFiles is set on a revert that does not name what was reverted, and so needs its turn's files.
	AboutFiles bool
}

type phrases struct {
	unspoken, sentenceEnd, opener, passing, pointing *regexp.Regexp
	standing, order, habit, scope, reason            *regexp.Regexp
	revert, harm                                     *regexp.Regexp
}

// english is compiled on first use, which spares hooks the cost.
var english = sync.OnceValue(func() phrases {
	words := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }
	const (
		// verb leaves out "never called", "always fails" and "never working", which describe.
		verb   = `([a-z-]*([^\Wsdg]|[^\We]d|[^\Wn]g|ss)|bring|ping|embed|seed|focus)\b`
		forbid = `(don'?t|do not|never|stop|avoid)`
	)
	return phrases{
		unspoken:    words("(?s)```.*?(```|$)|(?m:^([>|+#$]|\\t| {2})[^\\n]*$)"),
		sentenceEnd: words(`[.!?]+\s+`),
		opener: words(`^([-*]\s+|(oh|ok|okay|no|nope|nah|yes|yeah|and|also|but|so|btw|hey|please|pls|actually|again|` +
			`remember( to| that)?|let'?s|i told you( to)?)[\s,:!]+)+`),
		passing: words(`\b(for now|right now|yet|today|this time|at the moment|for this|in this (pr|branch|case|one)|` +
			`until|just|anything|never ?mind|worry|bother|maybe)\b|\[redacted|https?://`),
		pointing: words(`\b(it|this|that|these|those|them|one|there|above|below)\b`),
		// A condition must be about the agent: "if the list is empty, always…" specifies a feature.
		standing: words(`^((if you|when you|before|after) [^,]+, )?((we|you) (should |must )?)?(always|never) ` + verb + ` \S` +
			`|^(from now on|going forward|in (the )?future|as a rule),? \S|\b(from now on|going forward)$` +
			`|^(whenever|every time) you [^,]+, |^prefer \S+ \S|^(we )?use \S+( here)?, (not|never) \S+$`),
		order: words(`^(` + forbid + `|use|make sure|keep) \S+ \S`),
		// "Don't run" is left out, since it usually answers the command at hand.
		habit:  words(`^` + forbid + ` (ever )?(amend|force.push|push|rebas|squash|stash|commit|merg|skip|mock|us[ei]|install)`),
		scope:  words(`\b(in this (repo|repository|project|codebase)|ever|any ?more)\b`),
		reason: words(`,? (because|since) | [-–—] |[,;:] (it|they|that|this|too)\b`),
		revert: words(`^(revert|undo|roll ?back|back out|(i|we) (reverted|rolled back))\b ?`),
		harm: words(`\b(br(eaks?|oke|oken)|fail\w*|slow\w*|crash\w*|leak\w*|flaky|hangs?|deadlock\w*|regress\w*|worse|` +
			`caus(es|ed)|drops?|loses?|corrupt\w*|too \w+|(does|did|do)(n'?t| not) (work|help|scale|support))\b`),
	}
})

// Sayings finds the instructions, and the reverts with a reason, in one message. It knows only English.
func Sayings(message string) (found []Saying) {
	if len(message) > MaxMessage {
		return nil
	}
	p := english()
	for line := range strings.Lines(p.unspoken.ReplaceAllString(message, "")) {
		line = strings.TrimSpace(line)
		sentences := p.sentences(line)
		for i, sentence := range sentences {
			said, ok := p.read(sentence, sentences[i+1:])
			if !ok {
				continue
			}
			said.Quote = line
			if len(line) > maxQuote {
				said.Quote = sentence
			}
			said.Key = keyOf(said.Text)
			found = append(found, said)
		}
	}
	return found
}

func (p phrases) sentences(line string) (all []string) {
	start := 0
	for _, end := range p.sentenceEnd.FindAllStringIndex(line, -1) {
		all = append(all, strings.TrimSpace(line[start:end[1]]))
		start = end[1]
	}
	return append(all, line[start:])
}

func (p phrases) read(sentence string, following []string) (Saying, bool) {
	if len(sentence) > maxSentence || strings.Contains(sentence, "?") || strings.HasSuffix(sentence, ":") {
		return Saying{}, false
	}
	text := strings.TrimRight(p.opener.ReplaceAllString(strings.ReplaceAll(sentence, "’", "'"), ""), ".! ")
	if p.revert.MatchString(text) {
		return p.readRevert(text, following)
	}
	return p.readInstruction(text)
}

// readInstruction takes only what can be understood without the conversation.
func (p phrases) readInstruction(text string) (Saying, bool) {
	what, why := p.splitReason(text)
	if p.passing.MatchString(text) || p.pointing.MatchString(p.scope.ReplaceAllString(what, "")) {
		return Saying{}, false
	}
	isOrder := p.order.MatchString(what)
	lasting := p.standing.MatchString(what) || isOrder && p.scope.MatchString(what) || p.habit.MatchString(what) && why != ""
	return Saying{Kind: memory.Rule, Text: capitalised(text), Lasting: lasting}, lasting || isOrder
}

// readRevert takes a revert only if its reason is something that went wrong. A change of mind teaches nothing.
func (p phrases) readRevert(text string, following []string) (Saying, bool) {
	what, why := p.splitReason(text)
	if why == "" && len(following) > 0 {
		why = strings.TrimRight(following[0], ".! ")
	}
	if !p.harm.MatchString(why) || len(why) > maxSentence || strings.Contains(why, "?") || p.passing.MatchString(why) {
		return Saying{}, false
	}
	what = p.revert.ReplaceAllString(what, "")
	unnamed := what == "" || p.pointing.MatchString(what) || strings.Contains(what, "last ")
	if unnamed {
		what = "a change"
	}
	return Saying{Kind: memory.DeadEnd, Text: "Reverted " + what + ": " + why, Lasting: true, AboutFiles: unnamed}, true
}

func (p phrases) splitReason(text string) (what, why string) {
	at := p.reason.FindStringIndex(text)
	if at == nil {
		return text, ""
	}
	why = strings.TrimLeft(text[at[0]:], ",;:-–— ")
	return text[:at[0]], strings.TrimPrefix(strings.TrimPrefix(why, "because "), "since ")
}

func keyOf(text string) string {
	c := parse(text)
	key := strings.Join(slices.Concat(c.words, c.numbers, []string{"/"}, c.declined), " ")
	if c.negative {
		return "not " + key
	}
	return key
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
