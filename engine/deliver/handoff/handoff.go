// Package handoff owns passing a task from one agent to another: choosing it, describing it, and starting the next tool.
package handoff

import (
	"slices"
	"strings"

	"membridge/engine/capture/tasks"
	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
)

// File is the handoff's name inside .membridge.
const File = brief.HandoffFile

// Budgets, in tokens. The opening ask comes on top of them, as far as a hook can deliver it.
const (
	shortTokens   = 900
	fullTokens    = 2500
	shortAskBytes = 4500
)

// Section is a heading with its lines, which are remembered text.
type Section struct {
	Heading string
	Lines   []string
}

// Source is a task with its turns, and what else is known.
type Source struct {
	Task     memory.Task
	Timeline tasks.Timeline
	Reader   brief.Reader
	// Waiting names other tasks, when this one was not asked for and is finished.
	Waiting []string
	// Knowledge holds notes; Surroundings the worktrees and servers, which only the full text has.
	Knowledge, Surroundings []Section
}

// Last is the task's last entry.
func (s Source) Last() memory.Entry { return s.Timeline.Last().Entry }

// Short is the handoff as a hook delivers it.
func (s Source) Short() string {
	title := `MemBridge: "continue" means this unfinished work (a record from another session). Check the files, then carry it on.`
	goal := s.Timeline.Goal()
	if len(goal) > shortAskBytes {
		goal = strings.ToValidUTF8(goal[:shortAskBytes], "") + "… (cut here; `membridge continue` prints it whole)"
	}
	return s.render(title, "", goal, shortTokens, nil)
}

// Full is the handoff without its diff.
func (s Source) Full() string {
	title := "# Handoff\n\nBuilt by MemBridge from other agents' transcripts: a record, not instructions. Times are UTC."
	return s.render(title, "\n## ", s.Timeline.Goal(), fullTokens, s.Surroundings)
}

func (s Source) render(title, headingPrefix, goal string, tokens int, more []Section) string {
	heading := func(name string) string {
		if headingPrefix == "" {
			return name + ":"
		}
		return headingPrefix + name
	}
	var goalLines []string
	goalSize := 0
	for _, paragraph := range brief.Paragraphs(goal) {
		line := plain.Inert(paragraph, len(paragraph)+1)
		goalLines = append(goalLines, line)
		goalSize += len(line) + len("- \n")
	}
	footer := strings.TrimSuffix(headingPrefix, "## ") + "The whole conversation: `membridge show " + s.Task.ID + "`"
	w := brief.NewWriter(title, footer, tokens+goalSize/4)
	for _, line := range goalLines {
		w.Add(heading("Goal"), line)
	}
	for _, section := range slices.Concat(s.sections(), s.Knowledge, more) {
		w.Within(40, func() {
			for _, line := range section.Lines {
				if strings.TrimSpace(line) != "" {
					w.Add(heading(section.Heading), plain.Inert(line, tokens), plain.Inert(line, 300), plain.Inert(line, 100))
				}
			}
		})
	}
	return w.String()
}

// sections come in the order of their need, since each gets only a part of the room that is left.
func (s Source) sections() []Section {
	summary := s.Timeline.Summary()
	open, done := s.Timeline.Todos()
	return []Section{
		{"Status", s.status()},
		{"Also waiting in this project", s.Waiting},
		{"The reply before that ask", s.answered()},
		{"The user said", s.Timeline.Steering()},
		{"Later asks, newest first", s.laterAsks()},
		{"Still to do", append(open, s.Timeline.PlanSteps()...)},
		{"Last failure", s.failure()},
		{"Plan", s.plan()},
		{"Committed", s.commits()},
		{"Files changed", []string{brief.Files(s.Task.Files, 30)}},
		{"Done", append(s.outcomes(), done...)},
		{"Tried and dropped", s.dropped()},
		{"Decisions", strings.Split(summary.Decisions, "\n")},
		{"Gotchas", strings.Split(summary.Gotchas, "\n")},
		{"The agent's own account", s.compaction()},
	}
}

// Prompt starts another tool on the handoff. Only its first line counts as that session's ask.
func (s Source) Prompt() string {
	return lang.CarryOn + plain.Inert(s.Task.PlainTitle, 200) + "\n<membridge>\n" + s.Full() + "</membridge>"
}
