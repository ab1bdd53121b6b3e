package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"membridge/engine"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/store/projects"
)

// recentProjects is how long after its last session a project still gets a brief.
const recentProjects = 30 * 24 * time.Hour

func setupRoutes(rs routes, eng *engine.Engine) {
	rs.read("GET /api/setup", func(r *http.Request) (any, error) {
		steps, err := setupSteps(r.Context(), eng)
		return object{"steps": steps}, err
	})
}

func setupSteps(ctx context.Context, eng *engine.Engine) ([]SetupStep, error) {
	projects, err := projects.List(eng.Env.Home(), eng.Env.Store(ctx))
	if err != nil {
		return nil, err
	}
	steps := []SetupStep{}
	for _, project := range projects {
		if !wantsBrief(project) {
			continue
		}
		deliveries, err := publish.Deliveries(ctx, eng.Env, project.ID)
		if err != nil {
			return nil, err
		}
		for _, delivery := range deliveries {
			if delivery.Via != "none" || len(delivery.Fixes) == 0 {
				continue
			}
			at := slices.IndexFunc(steps, func(step SetupStep) bool {
				return step.Tool == delivery.Tool && slices.Equal(step.Fixes, delivery.Fixes)
			})
			if at < 0 {
				at = len(steps)
				steps = append(steps, SetupStep{Tool: delivery.Tool, Fixes: delivery.Fixes})
			}
			steps[at].Projects = append(steps[at].Projects, SetupProject{ID: project.ID, Name: project.Name})
		}
	}
	return steps, nil
}

func wantsBrief(p memory.Project) bool {
	return p.Path != nil && !p.Missing && !p.Paused && !p.BlockOff && p.LastActive != nil &&
		time.Since(*p.LastActive) < recentProjects
}
