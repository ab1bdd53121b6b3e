package cli

import (
	"fmt"
	"strings"

	"membridge/engine/memory"
	"membridge/internal/plain"
)

const maxTasksNamed = 10

// erasureText is what a command says before it erases.
func erasureText(e memory.Erasure) string {
	var counts []string
	add := func(n int, text string) {
		if n > 0 {
			counts = append(counts, text)
		}
	}
	add(e.Asks, count(e.Asks, "ask", "asks")+" in "+count(e.Sessions, "session", "sessions"))
	add(e.Summaries, count(e.Summaries, "summary", "summaries"))
	add(e.Notes, count(e.Notes, "note", "notes"))
	add(e.Roadmaps, count(e.Roadmaps, "roadmap", "roadmaps"))
	if len(counts) == 0 {
		counts = []string{"no asks or notes"}
	}
	lines := []string{"This erases " + strings.Join(counts, ", ") + "."}
	for _, task := range e.Tasks[:min(len(e.Tasks), maxTasksNamed)] {
		lines = append(lines, fmt.Sprintf("  %s (%d of %s)", plain.Line(task.Title), task.Asks, count(task.Of, "ask", "asks")))
	}
	if more := len(e.Tasks) - maxTasksNamed; more > 0 {
		lines = append(lines, "  and "+count(more, "more task", "more tasks"))
	}
	for _, title := range e.OwnTitles {
		lines = append(lines, "Your own title goes too: "+plain.Line(title))
	}
	for _, dir := range e.Missing {
		lines = append(lines, plain.Name(shortPath(dir))+
			" is gone. If it has moved, its files keep their copy; run `membridge sync` in its new place first.")
	}
	return strings.Join(lines, "\n")
}

// confirmForgetting gives a person one more look. For a script, naming what goes is consent enough.
func (a *app) confirmForgetting(e memory.Erasure) error {
	a.warn("%s", erasureText(e))
	if !a.canAsk() {
		return nil
	}
	return a.confirm("Forget for good?")
}
