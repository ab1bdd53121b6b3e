package lang

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"membridge/engine/text/plain"
)

// MaxTitle is in characters.
const MaxTitle = 80

var (
	planWords = plain.Pattern(
		`(?i)^(?:(?:implementation|revised|fix) )?plan\b\s*(?:[:—–-]|for\b|to\b|$)\s*|\s*[:—–-]?\s*\(?(?:implementation )?plan\)?$`,
	)
	section = plain.Pattern(`(?i)^(?:context|summary|overview|background|goals?|problem|steps|changes|approach)$`)
	// A subject's "feat(cart): " and " (#412)" say nothing in a title.
	commitMarks = plain.Pattern(`(?i)^(?:feat|fix|chore|docs|refactor|perf|test|build|ci|style)(?:\([^)]*\))?!?: +| +\(#\d+\)$`)
	courtesy    = plain.Pattern(`(?i)^(?:(?:ok(?:ay)?|so|hey|hi|now|also|yes|yeah|please|pls|just|maybe|help me|go ahead and|` +
		`(?:can|could|would|will) (?:you|we)|let['’]?s|(?:i|we)(?:['’]d| would)? (?:like|want|need)(?: you)? to)\b[\s,:]*)+`)
	forgeLink = plain.Pattern(`https?://\S+/(issues|pull|merge_requests)/(\d+)\S*`)
	clauseEnd = plain.Pattern(`, | - | — | and | so | because | but `)
)

// PlanHeading is the heading that opens a plan, if it names the work.
func PlanHeading(plan string) string {
	for line := range strings.Lines(plan) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		heading := planWords().ReplaceAllString(strings.TrimLeft(line, "# "), "")
		if !strings.HasPrefix(line, "#") || section().MatchString(heading) {
			return ""
		}
		return heading
	}
	return ""
}

// FirstClause is the first sentence that states something, without its courtesies.
func FirstClause(text string) string {
	text = forgeLink().ReplaceAllStringFunc(text[:min(len(text), 1000)], func(link string) string {
		match := forgeLink().FindStringSubmatch(link)
		if match[1] == "issues" {
			return "issue " + match[2]
		}
		return "PR " + match[2]
	})
	clause := ""
	for _, s := range askClauses.split(strings.ToValidUTF8(text, "")) {
		sentence := courtesy().ReplaceAllString(strings.Trim(s.text, "#>*- \t\r"), "")
		clause = cmp.Or(clause, sentence)
		if strings.EqualFold(sentence, "implement the following plan") {
			continue
		}
		if Substance(sentence) >= 2 {
			return sentence
		}
		if States(sentence) && !States(clause) {
			clause = sentence
		}
	}
	return clause
}

// AsTitle makes one line of at most MaxTitle characters, cut at a clause where it can be.
func AsTitle(text string) string {
	text = plain.Line(strings.NewReplacer("`", "", "**", "").Replace(text[:min(len(text), 1000)]))
	if bare := commitMarks().ReplaceAllString(text, ""); strings.HasPrefix(strings.ToLower(text), "fix") &&
		!strings.HasPrefix(text, bare) {
		text = "Fix: " + bare
	} else {
		text = bare
	}
	text = strings.TrimRight(text, ". ")
	if utf8.RuneCountInString(text) > MaxTitle {
		whole := text
		for _, at := range clauseEnd().FindAllStringIndex(whole, -1) {
			if length := utf8.RuneCountInString(whole[:at[0]]); length >= MaxTitle/2 && length <= MaxTitle {
				text = whole[:at[0]]
			}
		}
	}
	// A name from the code keeps its case.
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.TrimFunc(word, unicode.IsLower) == "" {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return plain.Shorten(text, MaxTitle)
}

// PlanProse is the start of a plan, about `limit` bytes, with its headings made sentences. Other text stays as it is.
func PlanProse(plan string, limit int) string {
	if !strings.HasPrefix(plan, "#") {
		return plan
	}
	var prose []string
	for line := range strings.Lines(plan[:min(len(plan), limit)]) {
		text := strings.TrimSpace(strings.TrimLeft(line, "#"))
		switch {
		case !strings.HasPrefix(line, "#"):
			prose = append(prose, text)
		case !section().MatchString(text):
			prose = append(prose, strings.TrimRight(planWords().ReplaceAllString(text, ""), ".:")+".")
		}
	}
	return strings.ToValidUTF8(strings.Join(prose, " "), "")
}
