package brief

import (
	"context"
	"fmt"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/store/present"
	"membridge/engine/store/state"
	"membridge/engine/text/plain"
)

func Roadmap(ctx context.Context, env *state.Env, r *state.Rules, project string) (*memory.Roadmap, error) {
	plan, err := env.Store(ctx).Roadmap(project)
	if plan == nil {
		return nil, err
	}
	view := present.NewView(ctx, env, r)
	view.Clean(&plan.Goal, &plan.Title)
	for i := range plan.Phases {
		view.Clean(&plan.Phases[i].Title)
	}
	for _, task := range TasksOf(plan) {
		view.Clean(&task.Title, &task.Reason, &task.Prompt)
	}
	return plan, err
}

func TasksOf(plan *memory.Roadmap) (tasks []*memory.RoadmapTask) {
	for _, phase := range plan.Phases {
		for i := range phase.Tasks {
			tasks = append(tasks, &phase.Tasks[i])
		}
	}
	return tasks
}

// writeRoadmap adds a plan's one line to a brief, while it has tasks left.
func writeRoadmap(ctx context.Context, env *state.Env, w *Writer, r *state.Rules, project string) error {
	plan, err := Roadmap(ctx, env, r, project)
	if plan == nil {
		return err
	}
	tasks := TasksOf(plan)
	if left := slices.DeleteFunc(slices.Clone(tasks), func(t *memory.RoadmapTask) bool { return t.Done }); len(left) > 0 {
		line := fmt.Sprintf(
			"Current roadmap: %s (%d of %d tasks done; `membridge roadmap`)",
			plain.Inert(plan.Title, 80),
			len(tasks)-len(left),
			len(tasks),
		)
		w.Add("", line+". Next: "+plain.Inert(left[0].Title, 120), line)
	}
	return nil
}
