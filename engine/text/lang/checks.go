package lang

import (
	"slices"
	"strings"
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

func clauseWords(text string) []string { return spokenWords.Split(bare(text)) }

func hasAny(words []string, lists ...[]string) bool {
	for _, list := range lists {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) }) {
			return true
		}
	}
	return false
}
