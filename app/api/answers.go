package api

import "membridge/engine/memory"

// Overview is all that the dashboard needs to draw its frame.
type Overview struct {
	Revision int64             `json:"revision"`
	Readonly bool              `json:"readonly"`
	Home     string            `json:"home"`
	Status   memory.Status     `json:"status"`
	Settings memory.Settings   `json:"settings"`
	Projects []memory.Project  `json:"projects"`
	Facets   memory.Facets     `json:"facets"`
	Team     memory.TeamStatus `json:"team"`
}

// SetupStep is a tool that gets no brief in some projects, with the fixes that would do for all of them.
type SetupStep struct {
	Tool     string         `json:"tool"`
	Fixes    []string       `json:"fixes"`
	Projects []SetupProject `json:"projects"`
}

// SetupProject is a project that a SetupStep would fix.
type SetupProject struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// System is how MemBridge is installed on this machine.
type System struct {
	Autostart bool          `json:"autostart"`
	Update    memory.Update `json:"update"`
}
