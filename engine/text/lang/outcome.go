package lang

import (
	"strings"
	"unicode/utf8"
)

// MaxOutcome is the longest outcome, in characters.
const MaxOutcome = 300

// Outcome returns whole sentences of plain text: what changed or was found, and then that the checks passed.
// It leaves out fillers, code blocks and closing offers, unless the answer has nothing else.
func Outcome(answer string) string {
	all := statements(answer)
	news, checks := sift(all)
	if len(news) == 0 {
		return shortAnswer(all)
	}
	did := fill(news)
	if len(checks) > 0 && fits(join(did, checks[0])) {
		return join(did, checks[0])
	}
	return did
}

// sift sorts an answer's opening sentences into news and passed checks, and drops the rest.
func sift(all []statement) (news, checks []string) {
	length := 0
	for _, s := range all {
		text := withoutInterjection(s.text)
		if isEmptyPhrase(text) || isFiller(text) {
			continue
		}
		check, text := cutCheck(text)
		if check != "" {
			checks = append(checks, withFullStop(check))
		}
		if s.leadsNowhere {
			text = standAlone(text)
		}
		if text == "" {
			continue
		}
		news = append(news, text)
		length += utf8.RuneCountInString(text)
		if length > 2*MaxOutcome {
			break
		}
	}
	// The last sentence has nothing left to introduce.
	for len(news) > 0 && standAlone(news[len(news)-1]) == "" {
		news = news[:len(news)-1]
	}
	return news, checks
}

// fill joins as many sentences as fit, and never ends on a lead-in.
func fill(news []string) string {
	if !fits(news[0]) {
		return cut(news[0])
	}
	did, joined := "", ""
	for _, text := range news {
		if !fits(join(joined, text)) {
			break
		}
		if last := standAlone(text); last != "" {
			did = join(joined, last)
		}
		joined = join(joined, text)
	}
	if did == "" {
		return fill(news[1:])
	}
	return did
}

// shortAnswer keeps an answer with no news, such as "Fixed. The tests pass.", in its own order.
func shortAnswer(all []statement) string {
	var kept []string
	for _, s := range all {
		if !isFiller(s.text) && standAlone(s.text) != "" {
			kept = append(kept, withFullStop(withoutInterjection(s.text)))
		}
	}
	if len(kept) > 0 {
		return fill(kept)
	}
	if len(all) == 0 {
		return ""
	}
	return fill([]string{withFullStop(all[0].text)})
}

func fits(text string) bool { return utf8.RuneCountInString(text) <= MaxOutcome }

// withFullStop replaces a final colon.
func withFullStop(text string) string {
	if rest, ok := strings.CutSuffix(text, ":"); ok {
		return rest + "."
	}
	return text
}

func join(text, next string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	switch {
	case text == "" || isWideStop(last):
		return text + next
	case strings.ContainsRune(".!?:;…", last) || strings.HasSuffix(text, `."`) || strings.HasSuffix(text, ".)"):
		return text + " " + next
	}
	return text + ". " + next
}

// cut shortens a sentence that is too long by itself.
func cut(sentence string) string {
	start := string([]rune(sentence)[:MaxOutcome-1])
	if space := strings.LastIndexByte(start, ' '); space > len(start)/2 {
		start = start[:space]
	}
	return strings.TrimRight(start, ",;: ") + "…"
}

func isWideStop(r rune) bool { return r == '。' || r == '！' || r == '？' }

// statement is a sentence of an answer.
type statement struct {
	text string
	// leadsNowhere is set if what follows it was left out, as a code block or a table is.
	leadsNowhere bool
}

// statements splits the start of an answer's prose; more would not fit in an outcome.
func statements(answer string) (all []statement) {
	for _, block := range prose(answer, 8*MaxOutcome) {
		for _, s := range answerSentences.split(block.text) {
			if text := strings.TrimSpace(s.text + s.stop); text != "" {
				all = append(all, statement{text, s.stop == "" && block.beforeGap})
			}
		}
	}
	return all
}
