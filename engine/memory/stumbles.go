package memory

import "time"

// Stumble is a command that agents keep running in the wrong way, with the form that works.
type Stumble struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Wrong   string `json:"wrong"`
	// Error is a few words of a tool's output.
	Error    string `json:"error"`
	Right    string `json:"right"`
	Sessions int    `json:"sessions"`
	Failures int    `json:"failures"`
	// ToldAt is when a brief first held it, and FailuresSince is how many of its failures came later.
	ToldAt        *time.Time `json:"toldAt,omitempty"`
	FailuresSince int        `json:"failuresSince"`
}

// Stumbles are those of a project that cost most, the costliest first.
type Stumbles struct {
	Stumbles []Stumble `json:"stumbles"`
}
