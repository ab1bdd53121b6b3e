package memory

// Caller is whoever reads the memory. The zero value is the user, who sees every project.
type Caller struct {
	// Dir is the folder that it works in. A read that names no project covers that folder's.
	Dir string
	// AllProjects makes such a read cover every project instead.
	AllProjects bool
	// Agent is set for a known agent, and Unattended when there is no terminal, so that it may be one.
	Agent, Unattended bool
}
