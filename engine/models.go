package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/recall/models"
)

// Models groups all that calls a model, with the user's own key, server or agent. Nothing else in MemBridge does.
type Models struct {
	engine  *Engine
	service models.Service
}

// Models returns the group.
func (e *Engine) Models() Models { return Models{e, models.New(e.env)} }

// WithEnvironmentKey lets $ANTHROPIC_API_KEY stand in for a saved key. It is for commands that the user runs in order to call a model.
func (m Models) WithEnvironmentKey() Models { return Models{m.engine, m.service.WithEnvironmentKey()} }

// Status describes the set-up and today's spending. It makes no request.
func (m Models) Status(ctx context.Context) (memory.ModelStatus, error) {
	return m.service.Status(ctx)
}

// SetKey tests a key and saves it, for "chat" or "embeddings". An empty key deletes the saved one.
func (m Models) SetKey(ctx context.Context, use, key string) error {
	return m.service.SetKey(ctx, use, key)
}

// List asks the provider which models it has.
func (m Models) List(ctx context.Context) ([]memory.Model, error) {
	return m.service.List(ctx)
}

// EstimateSummaries says what Summarise would do, and about what it would cost. It makes no request.
func (m Models) EstimateSummaries(ctx context.Context, project string) (memory.SummaryRun, error) {
	return m.service.EstimateSummaries(ctx, project)
}

// Summarise has the model summarise every finished session that has no summary, newest first, until
// the daily cap is reached. An empty project means all.
func (m Models) Summarise(ctx context.Context, project string) (memory.SummaryRun, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.SummaryRun, error) {
		return m.service.Summarise(ctx, project)
	})
}

// Extract has the model propose notes from a session. Each goes the way of any agent's note, and cites its turn.
func (m Models) Extract(ctx context.Context, id string) (memory.Extraction, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Extraction, error) {
		return m.service.Extract(ctx, id)
	})
}

// PreviewRoadmap returns exactly what MakeRoadmap would send, with an estimate. It makes no request, and needs no key.
func (m Models) PreviewRoadmap(ctx context.Context, project, goal string) (memory.ModelPreview, error) {
	return m.service.PreviewRoadmap(ctx, project, goal)
}

// MakeRoadmap asks the model for a plan, which replaces the project's last one only if it is sound.
// A second call for the same goal, made while the first is under way, gets the first one's plan.
func (m Models) MakeRoadmap(ctx context.Context, project, goal string) (memory.Roadmap, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Roadmap, error) {
		return m.service.MakeRoadmap(ctx, project, goal)
	})
}

// Roadmap returns a project's plan, or nil if it has none.
func (m Models) Roadmap(ctx context.Context, project string) (*memory.Roadmap, error) {
	return m.service.Roadmap(ctx, project)
}

// TickTask marks a task as done, or not.
func (m Models) TickTask(ctx context.Context, project, id string, done bool) (memory.Roadmap, error) {
	return withResult(ctx, m.engine.change, func() (memory.Roadmap, error) {
		return m.service.TickTask(ctx, project, id, done)
	})
}

// ClearRoadmap deletes a project's plan.
func (m Models) ClearRoadmap(ctx context.Context, project string) error {
	return m.engine.change(ctx, func() error {
		return m.service.ClearRoadmap(ctx, project)
	})
}

// LaunchTask returns the command that starts a task in its tool, on its tier's model or, after a failure, the next one up.
func (m Models) LaunchTask(ctx context.Context, project, id string, escalate bool) (memory.Launch, error) {
	return m.service.LaunchTask(ctx, project, id, escalate)
}

// OpenTask starts a task in a new terminal window, for callers that have no terminal. Its error gives the command to run by hand.
func (m Models) OpenTask(ctx context.Context, project, id string) error {
	return m.service.OpenTask(ctx, project, id)
}

// Index embeds whatever has no vector yet, and returns how much that was. Each batch is kept, so an
// interrupted run is taken up where it stopped. Progress, which may be nil, counts items.
func (m Models) Index(ctx context.Context, progress func(memory.Progress)) (int, error) {
	return m.service.Index(ctx, progress)
}

// ExtractText is Extract for a text that an agent hands over. It needs the models.extraction setting, and keeps to the daily cap.
func (m Models) ExtractText(ctx context.Context, as Notes, project, text string) (memory.Extraction, error) {
	return withResult(ctx, m.engine.publishAfter, func() (memory.Extraction, error) {
		return m.service.ExtractText(ctx, as.book, project, text)
	})
}
