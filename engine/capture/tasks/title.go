package tasks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"membridge/engine/store"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
)

// maxTitle is in characters.
const maxTitle = 80

// Title names a piece of work, and says where the name came from.
type Title struct{ Text, Source string }

// TaskTitle names a task. A plain one owes nothing to a plan.
func (s Timeline) TaskTitle(branch string, bare bool) Title {
	if sent := s.sentTitle(); sent.Text != "" && s.usersName() == "" {
		return Title{plain.Shorten(sent.Text, maxTitle), sent.Source}
	}
	candidates := []Title{{s.usersName(), "user"}, {s.checkpointGoal(), "checkpoint"}, {s.PullRequest().Title, "pr"}}
	// A forge fills in the branch's name as the title, and some people leave it.
	if branch != "" && slices.Equal(lang.Words(s.PullRequest().Title), lang.Words(branch)) {
		candidates = candidates[:2]
	}
	return s.title(candidates, branch, bare)
}

// SessionTitle names a session. A pull request may hold much else, so its title counts only if the session gave it.
func (s Timeline) SessionTitle() Title {
	var custom, opened string
	for _, turn := range s.Turns {
		if turn.CustomTitle {
			custom = turn.ToolTitle
		}
		for _, pr := range turn.PullRequests {
			opened = cmp.Or(opened, pr.Title)
		}
	}
	return s.title([]Title{{custom, "user"}, {s.checkpointGoal(), "checkpoint"}, {opened, "pr"}}, s.Last().Branch, false)
}

// title takes the first source that names the work, and failing that the first that says anything.
func (s Timeline) title(candidates []Title, branch string, bare bool) Title {
	main := s.mainSession()
	goal := lang.WithoutCommand(s.Opening().Ask)
	if !bare {
		goal = s.Goal()
		candidates = append(candidates, Title{planHeading(main.firstPlan()), "plan"})
	}
	candidates = append(candidates,
		Title{s.mainSubject(), "commit"},
		Title{main.Turns[0].ToolTitle, "tool"},
		Title{firstClause(goal), "goal"},
		Title{branchWords(branch), "branch"})
	if last := len(candidates) - 1; saysLess(candidates[last-1].Text, candidates[last].Text) {
		candidates[last-1], candidates[last] = candidates[last], candidates[last-1]
	}
	if candidates[0].Text != "" {
		return Title{plain.Shorten(candidates[0].Text, maxTitle), "user"}
	}
	var fallback Title
	for _, candidate := range candidates {
		candidate.Text = tidy(candidate.Text)
		if !lang.IsChore(candidate.Text) {
			return candidate
		}
		if fallback.Text == "" {
			fallback = candidate
		}
	}
	if fallback.Text == "" {
		return Title{tidy(s.Opening().Ask), "goal"}
	}
	return fallback
}

// saysLess reports whether a goal such as "Check this" names less of the work than its branch does.
func saysLess(goal, branch string) bool {
	return lang.Substance(goal) < 3 && lang.Substance(branch) >= 2
}

func (s Timeline) usersName() string {
	for _, turn := range s.Turns {
		if turn.Name != "" {
			return turn.Name
		}
	}
	if main := s.mainSession().Turns[0]; main.CustomTitle {
		return main.ToolTitle
	}
	return ""
}

// checkpointGoal is the goal as the main session last stated it: a later session's is often one step's.
func (s Timeline) checkpointGoal() string {
	main := s.mainSession().Turns[0].Session
	for _, c := range slices.Backward(s.Checkpoints) {
		if c.Session == main && c.Goal != "" {
			return firstClause(c.Goal)
		}
	}
	return ""
}

// mainSession is the first session that did a fair share of the work, or the first of all if none edited anything.
func (s Timeline) mainSession() Timeline {
	weights := map[int64]int{}
	heaviest := 0
	for _, turn := range s.Turns {
		weights[turn.SessionPK] += turn.Lines + len(turn.Files)
		heaviest = max(heaviest, weights[turn.SessionPK])
	}
	first := s.Turns[slices.IndexFunc(s.Turns, func(t store.TaskTurn) bool { return 3*weights[t.SessionPK] >= heaviest })]
	return Timeline{
		Turns: slices.DeleteFunc(slices.Clone(s.Turns), func(t store.TaskTurn) bool { return t.SessionPK != first.SessionPK }),
	}
}

// firstPlan is the plan under which a session began its edits.
func (s Timeline) firstPlan() (plan string) {
	for _, turn := range s.Turns {
		plan = cmp.Or(turn.Plan, plan)
		if len(turn.Files) > 0 && plan != "" {
			break
		}
	}
	return plan
}

// mainSubject is that of the first commit that holds a fair share of the work, and names it.
func (s Timeline) mainSubject() string {
	commits := slices.DeleteFunc(s.Commits(), func(c Commit) bool { return lang.IsChore(c.Subject) || isMerge(c.Subject) })
	heaviest := 0
	for _, commit := range commits {
		heaviest = max(heaviest, commit.lines)
	}
	for _, commit := range commits {
		if 2*commit.lines >= heaviest {
			return commit.Subject
		}
	}
	return ""
}

func isMerge(subject string) bool {
	return slices.ContainsFunc([]string{"Merge branch", "Merge pull", "Merge remote", "fixup!", "squash!"}, func(start string) bool {
		return strings.HasPrefix(subject, start)
	})
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	planWords = pattern(
		`(?i)^(?:(?:implementation|revised|fix) )?plan\b\s*(?:[:—–-]|for\b|to\b|$)\s*|\s*[:—–-]?\s*\(?(?:implementation )?plan\)?$`,
	)
	section = pattern(`(?i)^(?:context|summary|overview|background|goals?|problem|steps|changes|approach)$`)
	// A subject's "feat(cart): " and " (#412)" say nothing in a title.
	commitMarks = pattern(`(?i)^(?:feat|fix|chore|docs|refactor|perf|test|build|ci|style)(?:\([^)]*\))?!?: +| +\(#\d+\)$`)
	courtesy    = pattern(`(?i)^(?:(?:ok(?:ay)?|so|hey|hi|now|also|yes|yeah|please|pls|just|maybe|help me|go ahead and|` +
		`(?:can|could|would|will) (?:you|we)|let['’]?s|(?:i|we)(?:['’]d| would)? (?:like|want|need)(?: you)? to)\b[\s,:]*)+`)
	forgeLink   = pattern(`https?://\S+/(issues|pull|merge_requests)/(\d+)\S*`)
	sentenceEnd = pattern(`[.?!:;](?:\s|$)|[。？！\n]`)
	clauseEnd   = pattern(`, | - | — | and | so | because | but `)
)

func planHeading(plan string) string {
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

// firstClause is the first sentence that states something, without its courtesies.
func firstClause(text string) string {
	text = forgeLink().ReplaceAllStringFunc(text[:min(len(text), 1000)], func(link string) string {
		match := forgeLink().FindStringSubmatch(link)
		if match[1] == "issues" {
			return "issue " + match[2]
		}
		return "PR " + match[2]
	})
	clause := ""
	for _, sentence := range sentenceEnd().Split(strings.ToValidUTF8(text, ""), -1) {
		sentence = courtesy().ReplaceAllString(strings.Trim(sentence, "#>*- \t\r"), "")
		clause = cmp.Or(clause, sentence)
		if strings.EqualFold(sentence, "implement the following plan") {
			continue
		}
		if lang.Substance(sentence) >= 2 {
			return sentence
		}
		if lang.States(sentence) && !lang.States(clause) {
			clause = sentence
		}
	}
	return clause
}

// branchWords turns "ana/ENT-12-gift-cards" into "gift cards".
func branchWords(branch string) string {
	if (branches{}).isTrunk(branch) {
		return ""
	}
	words := strings.FieldsFunc(path.Base(branch), func(r rune) bool { return r == '-' || r == '_' })
	if i := slices.IndexFunc(
		words,
		func(w string) bool { return strings.Trim(w, "0123456789") == "" },
	); i >= 0 && i <= 1 &&
		i+1 < len(words) {
		words = words[i+1:]
	}
	return strings.Join(words, " ")
}

// tidy makes one line of at most maxTitle characters, cut at a clause where it can be.
func tidy(text string) string {
	text = plain.Line(strings.NewReplacer("`", "", "**", "").Replace(text[:min(len(text), 1000)]))
	if bare := commitMarks().ReplaceAllString(text, ""); strings.HasPrefix(strings.ToLower(text), "fix") &&
		!strings.HasPrefix(text, bare) {
		text = "Fix: " + bare
	} else {
		text = bare
	}
	text = strings.TrimRight(text, ". ")
	if utf8.RuneCountInString(text) > maxTitle {
		whole := text
		for _, at := range clauseEnd().FindAllStringIndex(whole, -1) {
			if length := utf8.RuneCountInString(whole[:at[0]]); length >= maxTitle/2 && length <= maxTitle {
				text = whole[:at[0]]
			}
		}
	}
	// A name from the code keeps its case.
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.TrimFunc(word, unicode.IsLower) == "" {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return plain.Shorten(text, maxTitle)
}
