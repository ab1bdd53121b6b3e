package memory

import "time"

// KnownCommands lists the commands that work in a project, best first.
type KnownCommands struct {
	Commands []KnownCommand `json:"commands"`
}

// KnownCommand is a command that agents have run with success, without its pipes and one-off arguments.
type KnownCommand struct {
	Command string `json:"command"`
	// Dir is the folder to run it in, from the project's root, which is ".".
	Dir      string    `json:"dir"`
	Runs     int       `json:"runs"`
	Failures int       `json:"failures"`
	Sessions int       `json:"sessions"`
	LastOK   time.Time `json:"lastOk"`
}

// Fixes lists what made an error go away before, best first.
type Fixes struct {
	Fixes []Fix `json:"fixes"`
}

// Fix is what happened between a failure and the same check passing.
type Fix struct {
	// Error holds the error lines as they were then, and Check the command that failed and later passed.
	// An error that the user pasted has no Check.
	Error   string    `json:"error"`
	Check   string    `json:"check"`
	Session string    `json:"session"`
	Entry   string    `json:"entry"`
	Tool    string    `json:"tool"`
	TS      time.Time `json:"ts"`
	// Did is the outcome of the turn that fixed it, unless that did other work too, and Cause what the agent said of the failure on the way.
	Did      string   `json:"did"`
	Cause    string   `json:"cause,omitempty"`
	Files    []string `json:"files"`
	Commands []string `json:"commands"`
	// Commit is the full hash of the commit that holds the fix, if one is known.
	Commit *string `json:"commit"`
	// Author is set on a teammate's fix, which has no Check, Cause or Commands. Its Error is the lines that were asked about.
	Author string `json:"author,omitempty"`
}
