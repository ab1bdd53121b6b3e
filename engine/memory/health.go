package memory

import (
	"errors"
	"time"
)

// Errors that callers tell apart with errors.Is. The wrapping error's text is for the user.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid input")
)

// FieldError refuses one setting or form field. It matches ErrInvalid.
type FieldError struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Message }
func (e *FieldError) Unwrap() error { return ErrInvalid }

// Problem is something wrong, with its remedy.
type Problem struct {
	Code string `json:"code"`
	// Severity is "error" or "warning".
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	Fix       string `json:"fix"`
	Tool      string `json:"tool,omitempty"`
	ProjectID string `json:"projectId,omitempty"`
	Path      string `json:"path,omitempty"`
}

// ToolStatus is what was found of one tool, and what has been captured from it.
type ToolStatus struct {
	Tool
	Enabled bool `json:"enabled"`
	// Dirs are the places where its transcripts are looked for.
	Dirs         []string   `json:"dirs"`
	Transcripts  int        `json:"transcripts"`
	Bytes        int64      `json:"bytes"`
	Sessions     int        `json:"sessions"`
	LastCapture  *time.Time `json:"lastCapture"`
	SkippedLines int        `json:"skippedLines"`
}

// Progress is how far a running import has got, in bytes of transcript.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Status is the state of the whole installation.
type Status struct {
	Version string `json:"version"`
	Dir     string `json:"dir"`
	// Daemon is the process id of the watcher, or 0 when none runs.
	Daemon int `json:"daemon"`
	// Paused is set while capture is paused for every project.
	Paused   bool         `json:"paused"`
	Import   *Progress    `json:"import"`
	LastSync *time.Time   `json:"lastSync"`
	Projects int          `json:"projects"`
	Sessions int          `json:"sessions"`
	Entries  int          `json:"entries"`
	Tools    []ToolStatus `json:"tools"`
	Problems []Problem    `json:"problems"`
	// Unconnected has the ids of the tools that are in use and have no hooks, unless the user chose another way in.
	Unconnected []string `json:"unconnected"`
	// Working has the open turn of each session at work here. Unconfirmed counts the notes that wait to leave the machine.
	Working     []Entry `json:"working"`
	Unconfirmed int     `json:"unconfirmed"`
	// Account is who is signed in to a team backend. Secrets is "keychain", or "file" on a system with none.
	Account *Account `json:"account"`
	Secrets string   `json:"secrets"`
}

// SyncReport says what one sync did, or in a dry run would do.
type SyncReport struct {
	DryRun      bool `json:"dryRun"`
	Transcripts int  `json:"transcripts"`
	NewEntries  int  `json:"newEntries"`
	Skipped     int  `json:"skippedLines"`
	// Sent and Received count changes to entries and notes that went to, and came from, teams.
	Sent     int          `json:"sent"`
	Received int          `json:"received"`
	Files    []FileChange `json:"files"`
	Problems []Problem    `json:"problems"`
}

// Diagnostics describes an installation for a bug report.
type Diagnostics struct {
	Version  string `json:"version"`
	System   string `json:"system"`
	Watching bool   `json:"watching"`
	Entries  int    `json:"entries"`
	Secrets  string `json:"secrets"`
	// Problems are codes, and Log is the end of the log.
	Problems []string `json:"problems"`
	Log      []string `json:"log"`
}
