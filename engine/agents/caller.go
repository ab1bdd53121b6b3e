package agents

import (
	"os"
	"strings"
)

// OfShell names the tool whose shell started this process, and its session. The id is "" for a person's shell.
func OfShell() (id, session string) {
	for _, tool := range tools {
		if os.Getenv(tool.Shell.Marker) != "" {
			return tool.ID, os.Getenv(tool.Shell.Session)
		}
	}
	return "", ""
}

// OfClient names the tool that an MCP client is, as far as its own name tells, or gives "".
func OfClient(name string) string {
	name = strings.ToLower(name)
	for _, tool := range tools {
		if tool.MCP.ClientName != "" && strings.Contains(name, tool.MCP.ClientName) {
			return tool.ID
		}
	}
	return ""
}

// InheritedSession is the id of the session that started this process, if a tool passed it on.
func InheritedSession() string {
	for _, tool := range tools {
		if session := os.Getenv(tool.Shell.Session); session != "" {
			return session
		}
	}
	return ""
}
