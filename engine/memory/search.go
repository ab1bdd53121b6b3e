package memory

import (
	"slices"
	"strings"
	"time"
)

// SearchQuery is any text, with optional filters.
type SearchQuery struct {
	Filter
	Text string
	// Mode is "text", "semantic" or "hybrid". When empty it is hybrid if an embeddings server is set, and otherwise text.
	Mode string
	// Kind, Tag and Source, which is a tool, search notes only.
	Kind        NoteKind
	Tag, Source string
	Limit       int
	// Branch searches the work on one branch only.
	Branch string
}

// SearchResults lists the best session or note first.
type SearchResults struct {
	Results []SearchResult `json:"results"`
	// Corrected is the close spelling that was used because the query matched nothing.
	Corrected string `json:"corrected,omitempty"`
	// Notice says why the search was by words alone, when more was wanted.
	Notice string `json:"notice,omitempty"`
}

// SearchResult is one session, with its best entry, or one note.
type SearchResult struct {
	Kind        string    `json:"kind"`
	Session     *string   `json:"session"`
	Entry       *string   `json:"entry"`
	Note        *string   `json:"note"`
	Project     *string   `json:"project"`
	ProjectID   string    `json:"projectId"`
	ProjectName string    `json:"projectName"`
	Tool        string    `json:"tool"`
	Author      string    `json:"author"`
	TS          time.Time `json:"ts"`
	Snippet     string    `json:"snippet"`
	// Task, Ask and Did say what the session's best turn was part of, and what came of it. A note has none.
	Task *TaskLabel `json:"task,omitempty"`
	Ask  string     `json:"ask,omitempty"`
	Did  string     `json:"did,omitempty"`
	// Later is what came after the turn, and Changed repeats its list of files.
	Later   *Later   `json:"later,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// Lesson is set on a note that was learned from the history.
	Lesson bool `json:"lesson,omitempty"`
	// Stale is set on a note that may no longer hold.
	Stale bool `json:"stale,omitempty"`
	// ByAgent is set on a note whose words are an agent's.
	ByAgent bool `json:"byAgent,omitempty"`
	// Parts is Snippet cut at the words that matched.
	Parts []SnippetPart `json:"parts"`
}

// TaskLabel names a task, and says where it stands.
type TaskLabel struct {
	ID     string     `json:"id"`
	Title  string     `json:"title"`
	Status TaskStatus `json:"status"`
}

// SnippetPart is a stretch of a snippet that either matched the query or did not.
type SnippetPart struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// AddsToTurn reports whether the snippet shows a word of the query that the ask and the outcome do not.
func (r SearchResult) AddsToTurn() bool {
	shown := strings.ToLower(r.Ask[:min(len(r.Ask), 160)] + " " + r.Did)
	return slices.ContainsFunc(r.Parts, func(part SnippetPart) bool {
		return part.Match && !strings.Contains(shown, strings.ToLower(part.Text))
	})
}
