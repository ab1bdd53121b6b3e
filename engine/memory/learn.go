package memory

// Learning says whether a model may read the user's history, and what it would be sent.
type Learning struct {
	// On is set while the provider is the one that the user agreed to. Answered is also set once they have said no.
	On       bool `json:"on"`
	Answered bool `json:"answered"`
	// Provider is the one that is set up, or else an installed agent, or "" if there is neither. Name is for people.
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// Sends says in a sentence or two what is sent, and what never is.
	Sends    string        `json:"sends"`
	Estimate LearnEstimate `json:"estimate"`
}

// LearnEstimate is about what it takes to read what is new. USD is nil when there is no price, as for an agent.
type LearnEstimate struct {
	Asks   int      `json:"asks"`
	Calls  int      `json:"calls"`
	Tokens int64    `json:"tokens"`
	USD    *float64 `json:"usd"`
}

// Batch is a stretch of history, with all that a model needs to read it.
type Batch struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`
}

// LearnRun is what came of a model's reading.
type LearnRun struct {
	Learned
	// Asks counts those that were read, and Tasks those that were described.
	Asks  int  `json:"asks"`
	Tasks int  `json:"tasks"`
	Cost  Cost `json:"cost"`
	// Stopped says why some asks were left, such as the daily cap.
	Stopped string `json:"stopped,omitempty"`
}
