package spec

// OwnMemory describes the Markdown files in which a tool saves facts for itself.
type OwnMemory struct {
	// Folders lists where the files may be, given the user's home, one of the tool's own folders and the known checkouts.
	Folders func(home, profile string, checkouts []string) []MemoryFolder
	// Read returns what a file says, or "" for one that other tools are not to hear.
	Read func(file string) string
}

// MemoryFolder may hold a tool's own memory.
type MemoryFolder struct {
	Path string
	// Users finds the working folders whose sessions save there. It is nil if every session does.
	Users func() []string
}
