package memory

import "time"

// Later is what came after a turn, and may have undone or corrected it.
type Later struct {
	// RevertedBy is the commit that reverted the turn's work.
	RevertedBy string `json:"revertedBy,omitempty"`
	// Changed lists the turn's files, once most of the lines that it added are gone from them.
	Changed []string `json:"changed,omitempty"`
	// Undone is the turn that made the revert, or that changed those files when the lines went.
	Undone *LaterTurn `json:"undone,omitempty"`
	// Next is the user's next message in the session, unless that is Undone.
	Next *LaterTurn `json:"next,omitempty"`
}

// LaterTurn is the start of a turn's ask and outcome.
type LaterTurn struct {
	Entry string    `json:"entry"`
	TS    time.Time `json:"ts"`
	Ask   string    `json:"ask"`
	Did   string    `json:"did"`
}
