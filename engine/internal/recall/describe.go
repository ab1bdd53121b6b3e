package recall

import (
	"context"
	"fmt"
	"strings"

	"membridge/engine/internal/agents"
	"membridge/engine/internal/brief"
	"membridge/engine/internal/core"
	"membridge/engine/memory"
)

const describeTokens = 2800

// Describe renders entries, and then any remarks, as the brief would: one inert line each, within a bound.
func Describe(_ context.Context, env *core.Env, entries []memory.Entry, remarks []string) string {
	w := brief.NewWriter("", "", describeTokens)
	reader := plainReader(env)
	for _, remark := range remarks {
		w.Add("Decisions and notes:", brief.Line(remark, 500))
	}
	for _, entry := range entries {
		form := reader.EntryForms(entry)[0]
		w.Add(
			"Work (times UTC):",
			fmt.Sprintf("%s (%s, session %s)", form, brief.Line(entry.ProjectName, 60), brief.Line(entry.Session, 100)),
		)
	}
	return w.String()
}

// DescribeResults is Describe for a search.
func DescribeResults(ctx context.Context, env *core.Env, found memory.SearchResults) string {
	title := found.Notice
	if found.Corrected != "" {
		title = `Nothing matched as typed. Results for "` + brief.Line(found.Corrected, 200) + `":`
	}
	w := brief.NewWriter(title, "", describeTokens)
	reader := plainReader(env)
	for _, result := range found.Results {
		where := brief.Stamp(result.TS) + " " + brief.Line(result.ProjectName, 60)
		if result.ByAgent {
			result.Snippet = brief.AgentsWords + result.Snippet
		}
		switch {
		case result.Note != nil && result.Stale:
			w.Add("", fmt.Sprintf("%s, stale note %s: %s", where, *result.Note, brief.Line(result.Snippet, 300)))
		case result.Note != nil:
			w.Add("", fmt.Sprintf("%s, note %s: %s", where, *result.Note, brief.Line(result.Snippet, 300)))
		case result.Entry != nil && result.Session != nil:
			who := reader.Who(memory.Entry{Tool: result.Tool, Author: result.Author, Remote: result.Author != env.Me(ctx)})
			ids := "turn " + brief.ShortID(*result.Entry) + ", session " + brief.Line(*result.Session, 100)
			w.Add("", where+", "+who+", "+ids+": "+describeHit(result))
		}
	}
	return w.String()
}

func plainReader(env *core.Env) brief.Reader {
	if r, err := env.Rules(); err == nil {
		return r.Reader("", "")
	}
	return brief.Reader{ToolName: agents.Name}
}

// DescribeTasks renders tasks as the brief would, a line each, with what is left of them.
func DescribeTasks(env *core.Env, list []memory.WorkTask) string {
	w := brief.NewWriter("", "", describeTokens)
	reader := plainReader(env)
	for _, task := range list {
		forms := reader.TaskForms(brief.Task{WorkTask: task, OnTrunk: task.Branch == ""})
		line := forms[1] + " (" + brief.Line(task.ProjectName, 60) + ")"
		if len(task.Left) > 0 {
			line += " Left: " + brief.Line(strings.Join(task.Left, "; "), 200)
		}
		w.Add("Tasks (dates UTC):", line, forms[2])
	}
	return w.String()
}

// DescribeSessions renders sessions, a line each.
func DescribeSessions(env *core.Env, list []memory.SessionSummary) string {
	w := brief.NewWriter("", "", describeTokens)
	reader := plainReader(env)
	for _, s := range list {
		w.Add("Sessions (times UTC):", fmt.Sprintf(
			"%s (%s, %s, %d asks, %s, session %s)",
			brief.Line(s.Title, 80),
			brief.Line(
				reader.ToolName(s.Tool),
				40,
			),
			brief.Stamp(s.ActiveAt),
			s.Asks,
			brief.Line(s.ProjectName, 60),
			brief.Line(s.Session, 100),
		))
	}
	return w.String()
}

func describeHit(result memory.SearchResult) (text string) {
	if result.Task != nil {
		text = fmt.Sprintf("%s (%s). ", brief.Line(result.Task.Title, 80), result.Task.Status)
	}
	text += `Asked: "` + brief.Line(result.Ask, 160) + `".`
	if result.Did != "" {
		text += " Outcome: " + brief.Line(result.Did, 300)
	}
	if result.AddsToTurn() {
		text += " Matched: " + brief.Line(result.Snippet, 240)
	}
	if len(result.Changed) > 0 {
		text += " Changed since: " + brief.Files(result.Changed, 3)
	}
	return text
}

// DescribeCommands renders known commands, a line each.
func DescribeCommands(known memory.KnownCommands) string {
	w := brief.NewWriter("", "", describeTokens)
	for _, k := range known.Commands {
		w.Add("", fmt.Sprintf("%s (%d sessions; last worked %s)", brief.Command(k), k.Sessions, brief.Day(k.LastOK)))
	}
	return w.String()
}

// DescribeFixes renders fixes, a line each.
func DescribeFixes(env *core.Env, found memory.Fixes) string {
	w := brief.NewWriter("", "", describeTokens)
	reader := plainReader(env)
	for _, fix := range found.Fixes {
		source := brief.FixedBy(fix, reader.ToolName(fix.Tool)) + ", turn " + brief.ShortID(fix.Entry)
		if fix.Commit != nil {
			source += ", commit " + brief.ShortID(*fix.Commit)
		}
		w.Add("", fmt.Sprintf(`%s (%s), for "%s": %s`, brief.Stamp(fix.TS), source, brief.Line(fix.Error, 160), brief.Fix(fix, 900)))
	}
	return w.String()
}
