package lang

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// emptyWords can make up a whole ask that names no work: pointing, politeness, and the chores around a change.
const emptyWords = "a an the can could would will should let lets s d ll m t like want need to at in into of for by as is are be it its " +
	"me my our us your there here so but or if not also just maybe first second third one ones both option other same more new " +
	"take look see check read open create make add update draft pr branch main master merge rebase pull review address comments " +
	"feedback image exit quit done what how about think did get got out too them these those ask lint ci green"

// CarryOn opens the ask with which MemBridge starts a tool on a handoff.
const CarryOn = "Continue this work: "

var link = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bhttps?://\S+`) })

// States reports whether an ask says what is wanted: it is not "yes", a bare command, a bare link or a chore.
func States(ask string) bool { return Substance(ask) > 0 }

// WithoutCommand drops the "/name" with which an ask runs a command. A path is left alone.
func WithoutCommand(ask string) string {
	name, rest, _ := strings.Cut(ask, " ")
	if strings.LastIndexByte(name, '/') == 0 && !strings.Contains(name, "\n") {
		return strings.TrimSpace(rest)
	}
	return ask
}

// choreWords can make up a whole commit subject that names no work.
const choreWords = "fix fixes fixed fixup chore style refactor docs doc wip lint linter linting fmt gofmt format formatting typo typos " +
	"nit nits minor small clean cleanup up tidy simplify improve code error errors issue issues warning warnings bug bugs failing " +
	"failure failures build addressed apply suggestion suggestions comment reviewer bot copilot finding findings some few remaining " +
	"remove unused stuff misc updates updated change changes after conflict conflicts round threads thread pushed brainstorm debug help rebase onto tweak tweaks initial " +
	"respond reply directly together raise bugbot"

// IsChore reports whether a commit's subject or a title names only the upkeep of a change, such as "fix lint".
func IsChore(subject string) bool {
	for word := range strings.FieldsFuncSeq(subject, partsWords) {
		if word = strings.ToLower(word); saysSomething(word) && !upkeep()[word] {
			return false
		}
	}
	return true
}

// EndsInQuestion reports whether an answer's last line asks the user something.
func EndsInQuestion(answer string) bool {
	answer = strings.TrimRight(answer, " \t\r\n*_)\"”")
	return strings.HasSuffix(answer, "?") || strings.HasSuffix(answer, "？")
}

// Substance counts the words at the start of an ask that say something of the work.
func Substance(ask string) (count int) {
	if strings.HasPrefix(ask, CarryOn) {
		return 0
	}
	ask = WithoutCommand(strings.TrimSpace(ask[:min(len(ask), 400)]))
	if strings.Contains(ask, "://") {
		ask = link().ReplaceAllString(ask, " ")
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(ask), partsWords) {
		if saysSomething(word) {
			count++
		}
	}
	return count
}

func saysSomething(word string) bool {
	isNumber := !strings.ContainsFunc(word, func(r rune) bool { return r < '0' || r > '9' })
	return !isNumber && !saysNothing()[word]
}

// Words lists a text's words, in lower case.
func Words(text string) []string { return strings.FieldsFunc(strings.ToLower(text), partsWords) }

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// WithoutPlan cuts an ask that is an approved plan, with which a tool opens a fresh session, to the tool's own line.
func WithoutPlan(ask string) string {
	for _, lead := range []string{"Implement the following plan", "A previous agent produced the plan below"} {
		if strings.HasPrefix(strings.TrimSpace(ask), lead) {
			return lead
		}
	}
	return ask
}

var (
	saysNothing = lazySet(resumeWords, assentWords, fillerWords, emptyWords)
	upkeep      = lazySet(choreWords)
)

func lazySet(lists ...string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
			set[word] = true
		}
		return set
	})
}
