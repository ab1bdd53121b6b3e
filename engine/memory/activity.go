package memory

import "time"

// State says how far an ask got.
type State string

const (
	Working     State = "working"
	Unfinished  State = "unfinished"
	Done        State = "done"
	Interrupted State = "interrupted"
	RateLimited State = "rate_limited"
)

// WorkingWindow is how long an open turn may stay silent and still count as working.
const WorkingWindow = 15 * time.Minute

// DidSource says where an entry's outcome came from.
type DidSource string

const (
	Distilled DidSource = "distilled"
	Modelled  DidSource = "model"
	Harvested DidSource = "harvested"
	Logged    DidSource = "logged"
)

// Entry is one ask with its outcome.
type Entry struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Tool    string `json:"tool"`
	// Project is the main checkout's path, or nil when there is no local clone.
	Project     *string   `json:"project"`
	ProjectID   string    `json:"projectId"`
	ProjectName string    `json:"projectName"`
	Author      string    `json:"author"`
	Branch      string    `json:"branch"`
	TS          time.Time `json:"ts"`
	ActiveAt    time.Time `json:"activeAt"`
	State       State     `json:"state"`
	Ask         string    `json:"ask"`
	Did         string    `json:"did"`
	DidSource   DidSource `json:"didSource"`
	Files       []string  `json:"files"`
	// InferredFiles are those of Files that git reported, not an edit tool.
	InferredFiles []string `json:"inferredFiles,omitempty"`
	// Limit is what the tool said about a rate limit's reset, such as "5:24 PM".
	Limit string `json:"limitResets,omitempty"`
	// Remote is set on a teammate's entry, or on one from the user's other device.
	Remote bool `json:"remote,omitempty"`
	// Scripted is set for `claude -p`, `codex exec` and the like.
	Scripted bool `json:"scripted,omitempty"`
	// Checkout is the worktree in which the session ran.
	Checkout string `json:"checkout,omitempty"`
	// Dismissed is set once unfinished work was continued elsewhere or waved away.
	Dismissed bool `json:"dismissed,omitempty"`
	// Rewound is set on a turn that the user took back. It is in no brief or handoff.
	Rewound bool `json:"rewound,omitempty"`
	// Later is filled in for `why`, and for a turn that is read alone.
	Later *Later `json:"later,omitempty"`
}

// Command is a shell command that an agent ran. Its output is not kept, but for a failure's error lines.
type Command struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
	// Error holds up to 500 bytes of a failed command's error lines, unless the keepErrors setting is off.
	Error string `json:"error,omitempty"`
	// Unknown is set when nothing shows how it ended, as when it went to the background or a filter hid its verdict.
	Unknown bool `json:"unknown,omitempty"`
}

// Passed reports whether the command is known to have worked.
func (c Command) Passed() bool { return !c.Failed && !c.Unknown }

// Todo is one line of an agent's own task list.
type Todo struct {
	// ID is set by tools that update their list item by item.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	Done bool   `json:"done"`
}

// Tokens counts model usage. Input excludes what was read from the cache.
type Tokens struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(o Tokens) Tokens {
	return Tokens{t.Input + o.Input, t.Cached + o.Cached, t.Output + o.Output}
}

// Turn is an entry with its side of the conversation.
type Turn struct {
	Entry
	Replies  []string  `json:"replies"`
	Commands []Command `json:"commands"`
	Todos    []Todo    `json:"todos"`
	Tokens   Tokens    `json:"tokens"`
	// Steering holds the ask itself too, if that was typed in mid-turn.
	Steering []Steering `json:"steering"`
	// Plan is the last that the agent proposed in the turn, or the one that opened it.
	Plan string `json:"plan,omitempty"`
	// Compaction is the agent's own account of the session so far, written when its context ran full.
	Compaction   string        `json:"compaction,omitempty"`
	PullRequests []PullRequest `json:"pullRequests,omitempty"`
	// AlsoIn lists the other projects that the turn worked in.
	AlsoIn []ProjectFiles `json:"alsoIn,omitempty"`
}

// Checkpoint is a summary of a whole session that its agent wrote on purpose.
type Checkpoint struct {
	Session    string      `json:"session"`
	TS         time.Time   `json:"ts"`
	Goal       string      `json:"goal"`
	Did        string      `json:"did"`
	Decisions  string      `json:"decisions"`
	Gotchas    string      `json:"gotchas"`
	Highlights []Highlight `json:"highlights"`
	// Rules and Later offer lessons, one on each line. They are kept only until the summary has its session.
	Rules string `json:"-"`
	Later string `json:"-"`
}

// Highlight is a checkpoint's remark about one file.
type Highlight struct {
	File string `json:"file"`
	Note string `json:"note"`
}

// Session is one conversation in one tool. Turns and checkpoints are oldest first.
type Session struct {
	ID          string       `json:"session"`
	Tool        string       `json:"tool"`
	Title       string       `json:"title"`
	Turns       []Turn       `json:"turns"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	Tokens      Tokens       `json:"tokens"`
}

// EstimateTokens counts four bytes of UTF-8 as a token.
func EstimateTokens(text string) int { return (len(text) + 3) / 4 }

// Steering is something else that the user said during a turn.
type Steering struct {
	// Kind is "refusal" (of a tool call), "message" (typed in mid-turn) or "answer" (to the agent's question).
	Kind string `json:"kind"`
	// Question is what the agent asked, for an answer.
	Question string `json:"question,omitempty"`
	Text     string `json:"text"`
}

// PullRequest is one that a turn opened or was linked to.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// Title is known only when the agent gave it.
	Title string `json:"title,omitempty"`
}

// ProjectFiles are the files that a turn changed in one project.
type ProjectFiles struct {
	ProjectID   string   `json:"projectId"`
	ProjectName string   `json:"projectName"`
	Files       []string `json:"files"`
}
