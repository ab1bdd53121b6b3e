package memory

import "time"

// Filter narrows a feed or a search. The zero value selects everything.
type Filter struct {
	// Project is a path, a name or an id.
	Project string
	Tool    string
	Person  string
	Since   time.Time
	Until   time.Time
}

// FeedQuery asks for one page, newest first.
type FeedQuery struct {
	Filter
	// Limit is the page size: 0 for the default, negative for everything.
	Limit int
	// After is the Next of the page before.
	After string
	// FoldScripts leaves scripted sessions that changed nothing out of a feed.
	FoldScripts bool
}

// Feed is a page of entries. Next is nil on the last page.
type Feed struct {
	Entries []Entry `json:"entries"`
	Next    *string `json:"next"`
	// Folded counts the sessions that FoldScripts kept off the first page.
	Folded int `json:"-"`
}

// Facets are the values that a feed can be filtered by, besides projects.
type Facets struct {
	People []string `json:"people"`
	Tools  []Tool   `json:"tools"`
}

// Tool names an agent.
type Tool struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Colour is a CSS colour, where the tool has one of its own.
	Colour string `json:"colour,omitempty"`
}

// DayCount is the number of asks that one tool got on one local day (YYYY-MM-DD).
type DayCount struct {
	Day  string `json:"day"`
	Tool string `json:"tool"`
	Asks int    `json:"asks"`
}
