package lang

import (
	"slices"
	"strings"
	"unicode"
)

// The words in which an agent says that the checks passed.
var (
	checkNames = strings.Fields(`test tests suite suites lint linter linting check checks build builds ci vet fmt format
		formatting typecheck types unit integration`)
	verdicts     = strings.Fields(`pass passes passing passed succeeds succeeded compiles`)
	weakVerdicts = strings.Fields(`clean cleanly green`)
	linkingWords = strings.Fields(`all both the and is are now still again with no too everything everything's it they
		new existing full including issues errors warnings successfully fine`)
	// doubts make a sentence a finding.
	doubts = strings.Fields(`not don't doesn't didn't won't never but except only if when should because fail fails
		failing failure failures none`)
)

// cutCheck splits a sentence into the report of passed checks that opens it, and the rest. Either may be empty.
func cutCheck(sentence string) (check, rest string) {
	for _, separator := range []string{" — ", " - ", ": ", "; "} {
		head, tail, found := strings.Cut(sentence, separator)
		if !found || !isPassedCheck(head) {
			continue
		}
		if hasAny(clauseWords(tail), verdicts, weakVerdicts) && !hasAny(clauseWords(tail), doubts) {
			return sentence, ""
		}
		return head + ".", asSentence(tail)
	}
	if isPassedCheck(sentence) {
		return sentence, ""
	}
	return "", sentence
}

// isPassedCheck reports whether text has a verdict, and at most two words of its own, such as a suite's name.
func isPassedCheck(text string) bool {
	all := clauseWords(text)
	if !hasAny(all, verdicts, weakVerdicts) || hasAny(all, doubts) {
		return false
	}
	// In "The limit is 100, tests pass", the news comes first already.
	if first, _, _ := strings.Cut(text, ", "); !hasAny(clauseWords(first), checkNames, verdicts, weakVerdicts) {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(all), func(word string) bool {
		return hasAny([]string{word}, checkNames, verdicts, weakVerdicts, linkingWords)
	})
	if len(own) == 0 {
		return true
	}
	reportsChange := slices.ContainsFunc(own, func(word string) bool { return strings.HasSuffix(word, "ed") })
	endsInVerdict := slices.Contains(verdicts, all[len(all)-1])
	return len(own) <= 2 && !reportsChange && (endsInVerdict || hasAny(all, checkNames))
}

func clauseWords(text string) []string {
	return strings.FieldsFunc(bare(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
}

func hasAny(words []string, lists ...[]string) bool {
	for _, list := range lists {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) }) {
			return true
		}
	}
	return false
}
