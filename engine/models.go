package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/recall/models"
)

// Models is a models.Service whose changes are published.
type Models struct {
	models.Service
	engine *Engine
}

// Models returns all that calls a model, with the user's own key, server or agent.
func (e *Engine) Models() Models { return Models{models.New(e.Env), e} }

// WithEnvironmentKey lets $ANTHROPIC_API_KEY stand in for a saved key. It is for commands that the user runs in order to call a model.
func (m Models) WithEnvironmentKey() Models { return Models{m.Service.WithEnvironmentKey(), m.engine} }

// Summarise has the model summarise every finished session that has no summary, newest first, until
// the daily cap is reached. An empty project means all.
func (m Models) Summarise(ctx context.Context, project string) (memory.SummaryRun, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.SummaryRun, error) {
		return m.Service.Summarise(ctx, project)
	})
}

// Extract has the model propose notes from a session. Each goes the way of any agent's note, and cites its turn.
func (m Models) Extract(ctx context.Context, id string) (memory.Extraction, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Extraction, error) {
		return m.Service.Extract(ctx, id)
	})
}

// MakeRoadmap asks the model for a plan, which replaces the project's last one only if it is sound.
// A second call for the same goal, made while the first is under way, gets the first one's plan.
func (m Models) MakeRoadmap(ctx context.Context, project, goal string) (memory.Roadmap, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Roadmap, error) {
		return m.Service.MakeRoadmap(ctx, project, goal)
	})
}

// TickTask marks a task as done, or not.
func (m Models) TickTask(ctx context.Context, project, id string, done bool) (memory.Roadmap, error) {
	return withResult(ctx, m.engine.change, func() (memory.Roadmap, error) {
		return m.Service.TickTask(ctx, project, id, done)
	})
}

// ClearRoadmap deletes a project's plan.
func (m Models) ClearRoadmap(ctx context.Context, project string) error {
	return m.engine.change(ctx, func() error {
		return m.Service.ClearRoadmap(ctx, project)
	})
}

// ExtractText is Extract for a text that an agent hands over. It needs the models.extraction setting, and keeps to the daily cap.
func (m Models) ExtractText(ctx context.Context, as Notes, project, text string) (memory.Extraction, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Extraction, error) {
		return m.Service.ExtractText(ctx, as.Book, project, text)
	})
}
