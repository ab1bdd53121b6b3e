package tasks

import (
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
)

// applyReading lets what a model made of a task stand in for what was cut from chat. It never replaces the user's
// title or an outcome that was written as one, and it leaves alone the plain texts, which may be committed.
func (s Timeline) applyReading(task *store.Task, reading store.Reading) {
	if reading.Title != "" && task.TitleSource != "user" {
		task.Title = reading.Title
		task.TitleSource = "model"
	}
	// Later turns outdate the rest.
	if reading.Entry != s.Last().PK {
		return
	}
	if reading.Outcome != "" && task.DidSource != memory.Distilled && task.DidSource != memory.Logged {
		task.Did = reading.Outcome
		task.DidSource = memory.Modelled
	}
	hasList := slices.ContainsFunc(task.Left, func(item string) bool { return !strings.HasPrefix(item, memory.FailsPrefix) })
	if !task.Status.IsOver() && !hasList {
		task.Left = append(append([]string{}, reading.Left...), task.Left...)
	}
}
