package recall

import (
	"context"
	"slices"
	"time"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store/state"
)

// Stats counts asks and new notes for each of the last days, with totals by tool and tag. An empty project means all.
func Stats(ctx context.Context, env *state.Env, project string, days int) (memory.Stats, error) {
	stats := memory.Stats{Tools: map[string]int{}}
	if days < 1 || days > 366 {
		return stats, &memory.FieldError{Field: "days", Message: "must be between 1 and 366"}
	}
	for ago := days - 1; ago >= 0; ago-- {
		stats.Days = append(stats.Days, memory.DayStats{Day: env.Now().AddDate(0, 0, -ago).Format(time.DateOnly)})
	}
	on := func(day string) *memory.DayStats {
		if i := slices.IndexFunc(stats.Days, func(d memory.DayStats) bool { return d.Day == day }); i >= 0 {
			return &stats.Days[i]
		}
		return &memory.DayStats{}
	}
	activity, err := Activity(ctx, env, project, days, time.Local)
	if err != nil {
		return stats, err
	}
	for _, count := range activity {
		on(count.Day).Asks += count.Asks
		stats.Tools[count.Tool] += count.Asks
	}
	found, err := notes.AsUser(env).List(ctx, memory.NoteQuery{Project: project, Limit: -1})
	if err != nil {
		return stats, err
	}
	for _, note := range found {
		on(note.CreatedAt.Local().Format(time.DateOnly)).Notes++
	}
	review, err := notes.AsUser(env).Review(ctx, project)
	if err != nil {
		return stats, err
	}
	if err := countHelp(ctx, env, project, &stats); err != nil {
		return stats, err
	}
	stats.Notes = len(found)
	stats.Review = len(review)
	stats.Tags, err = notes.AsUser(env).Tags(ctx, project)
	return stats, err
}
