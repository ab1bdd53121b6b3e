package lang

import (
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

var (
	// emptyPhrase matches the whole of an interjection, praise, a bare status, or the agent's word that it understands.
	emptyPhrase = plain.Pattern(`^(` +
		`(all )?(done|set|good|fixed)|sure( thing)?|perfect|great|excellent|nice|ok(ay)?|got it|certainly|absolutely|` +
		`of course|no problem|success|finished|pronto|listo|updated|right|exactly|agreed|understood|ah|hmm|` +
		`(that )?makes sense|you're (absolutely )?(right|correct)|` +
		`(that's |this is |you (raise|make) )?(an? )?(very |really )?(good|great|excellent|fair|interesting|valid) ` +
		`(point|question|idea|call|catch|observation|thinking)s?( (on|about)( \w+){1,3})?|` +
		`(the |all )?(fix|work|tasks?|changes?|implementation|refactor(ing)?) (is |are )?(now )?(complete|done)|` +
		`found it|there it is|(now )?i (now )?(can )?(see|understand|found)( it| the (\w+ )?(issue|problem|picture))?( now)?|` +
		`(now i|i now) (see|understand) (it|the)( \w+){0,4}|` +
		`(now i|i now) have (\w+ ){0,3}(picture|understanding|context|need|everything)( (of|for|to) .*)?)$`)
	// label matches a lead-in that only names the account that follows.
	label = plain.Pattern(`^((a |the )?(\w+ )?summary( of .*)?|(the |key )?(changes|fix(es)?)( made| applied)?|` +
		`what (i |was )?(changed|did|done)|findings|short answer|(based on|looking at) [^,]*(, here.*)?)$`)
	// pointsAhead matches a lead-in that means nothing without what it leads to.
	pointsAhead = plain.Pattern(`^(here|to|for|if|when|or|what|there (are|were))\b|\b(following|follows|below|like|such as)\b|` +
		`\b(two|three|four|five|few|several|these) (\w+ )?(things|ways|options|reasons|steps|parts)\b|` +
		`\b(is|are|was|were|be|to|with|as|by|from|of|in|on|for|and|but|because|that|this|why|example|either|` +
		`see|run|use|add|do|has|have|can|could|should|would|shows?|says?|includes?|including|contains?|becomes?)$`)
)

// openers announce the answer, and offers close it.
var (
	openers = []string{
		"here's ", "here is ", "here are ", "let me ", "now let me ", "i'd be happy to", "i'll help", "happy to help",
	}
	offers = []string{
		"let me know", "would you like", "do you want me", "want me to", "shall i ", "should i ", "if you'd like",
		"if you would like", "if you want", "if you like", "if you need", "feel free", "is there anything",
		"anything else", "hope this helps", "hope that helps", "i can also", "happy to", "just say", "say the word",
	}
)

// bare is a phrase in lower case, without the punctuation around it.
func bare(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
	return strings.ReplaceAll(strings.ToLower(text), "’", "'")
}

func isEmptyPhrase(text string) bool { return len(text) < 100 && emptyPhrase().MatchString(bare(text)) }

func isFiller(sentence string) bool {
	lower := bare(sentence)
	begins := func(start string) bool { return strings.HasPrefix(lower, start) }
	if slices.ContainsFunc(offers, begins) {
		return true
	}
	if strings.Contains(sentence, ": ") {
		return false // it goes on to say what it announced
	}
	return slices.ContainsFunc(openers, begins) || strings.HasSuffix(sentence, ":") && label().MatchString(lower)
}

// withoutInterjection turns "Sure, the test passes." into "The test passes."
func withoutInterjection(sentence string) string {
	for _, separator := range []string{", ", " — ", " - ", ": "} {
		start, rest, _ := strings.Cut(sentence, separator)
		continues := strings.HasPrefix(rest, "but ") || strings.HasPrefix(rest, "and ")
		// "Updated: a.go" needs its verb.
		isVerb := separator == ": " && !strings.Contains(start, " ")
		if rest != "" && !continues && !isVerb && isEmptyPhrase(start) {
			return asSentence(rest)
		}
	}
	return sentence
}

// asSentence leaves a name from the code as it is.
func asSentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz'") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// standAlone makes a sentence fit to end on. A lead-in keeps what it states by itself, which may be nothing.
func standAlone(sentence string) string {
	const fewestWords = 5
	text, isLeadIn := strings.CutSuffix(sentence, ":")
	if !isLeadIn {
		return sentence
	}
	for strings.Count(text, " ")+1 >= fewestWords {
		if !pointsAhead().MatchString(bare(text)) {
			return text + "."
		}
		clause := max(strings.LastIndex(text, " — "), strings.LastIndex(text, "; "), strings.LastIndex(text, ", but "))
		if clause < 0 {
			break
		}
		text = text[:clause]
	}
	return ""
}
