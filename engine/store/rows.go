package store

import (
	"time"

	"membridge/engine/memory"
)

// The types named xRow are the JSON that columns hold. Users' databases depend on their tags, and so do queries that
// reach into a document. Package memory's tags belong to the API, and are never stored.

// convertAll converts each item of a list. Nil stays nil, because null and [] are stored differently.
func convertAll[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// checkpointRow is checkpoints.detail and waiting_summaries.detail.
type checkpointRow struct {
	Session    string         `json:"session"`
	TS         time.Time      `json:"ts"`
	Goal       string         `json:"goal"`
	Did        string         `json:"did"`
	Decisions  string         `json:"decisions"`
	Gotchas    string         `json:"gotchas"`
	Highlights []highlightRow `json:"highlights"`
	Rules      string         `json:"rules,omitempty"`
	Later      string         `json:"later,omitempty"`
}

type highlightRow struct {
	File string `json:"file"`
	Note string `json:"note"`
}

func newCheckpointRow(c memory.Checkpoint) checkpointRow {
	return checkpointRow{
		Session: c.Session, TS: c.TS, Goal: c.Goal, Did: c.Did, Decisions: c.Decisions, Gotchas: c.Gotchas, Rules: c.Rules, Later: c.Later,
		Highlights: convertAll(c.Highlights, func(h memory.Highlight) highlightRow { return highlightRow(h) }),
	}
}

func (r checkpointRow) checkpoint() memory.Checkpoint {
	return memory.Checkpoint{
		Session: r.Session, TS: r.TS, Goal: r.Goal, Did: r.Did, Decisions: r.Decisions, Gotchas: r.Gotchas, Rules: r.Rules, Later: r.Later,
		Highlights: convertAll(r.Highlights, func(h highlightRow) memory.Highlight { return memory.Highlight(h) }),
	}
}

// problemRow is an item of problems.list.
type problemRow struct {
	Code      string `json:"code"`
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	Fix       string `json:"fix"`
	Tool      string `json:"tool,omitempty"`
	ProjectID string `json:"projectId,omitempty"`
	Path      string `json:"path,omitempty"`
}

func newProblemRow(p memory.Problem) problemRow { return problemRow(p) }

func (r problemRow) problem() memory.Problem { return memory.Problem(r) }

// roadmapRow is roadmaps.doc.
type roadmapRow struct {
	Version   int        `json:"version"`
	Goal      string     `json:"goal"`
	Title     string     `json:"title"`
	Phases    []phaseRow `json:"phases"`
	CreatedAt time.Time  `json:"createdAt"`
	Cost      costRow    `json:"cost"`
}

type phaseRow struct {
	Title string           `json:"title"`
	Tasks []roadmapTaskRow `json:"tasks"`
}

type roadmapTaskRow struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Size   string `json:"size"`
	Tier   string `json:"tier"`
	Reason string `json:"reason"`
	Prompt string `json:"prompt"`
	Done   bool   `json:"done"`
}

type costRow struct {
	Model        string   `json:"model"`
	InputTokens  int64    `json:"inputTokens"`
	OutputTokens int64    `json:"outputTokens"`
	USD          *float64 `json:"usd"`
	ByAgent      bool     `json:"byAgent,omitempty"`
}

func newRoadmapRow(m memory.Roadmap) roadmapRow {
	task := func(t memory.RoadmapTask) roadmapTaskRow { return roadmapTaskRow(t) }
	phase := func(p memory.Phase) phaseRow { return phaseRow{Title: p.Title, Tasks: convertAll(p.Tasks, task)} }
	return roadmapRow{
		Version: m.Version, Goal: m.Goal, Title: m.Title, CreatedAt: m.CreatedAt,
		Phases: convertAll(m.Phases, phase), Cost: costRow(m.Cost),
	}
}

func (r roadmapRow) roadmap() memory.Roadmap {
	task := func(t roadmapTaskRow) memory.RoadmapTask { return memory.RoadmapTask(t) }
	phase := func(p phaseRow) memory.Phase { return memory.Phase{Title: p.Title, Tasks: convertAll(p.Tasks, task)} }
	return memory.Roadmap{
		Version: r.Version, Goal: r.Goal, Title: r.Title, CreatedAt: r.CreatedAt,
		Phases: convertAll(r.Phases, phase), Cost: memory.Cost(r.Cost),
	}
}
