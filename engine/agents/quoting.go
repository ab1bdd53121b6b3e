package agents

import (
	"path/filepath"
	"runtime"
	"strings"
)

// UsesPowerShell reports whether a tool runs its commands in PowerShell on this system.
func UsesPowerShell(id string) bool {
	tool, _ := Lookup(id)
	return runtime.GOOS == "windows" && tool.Shell.PowerShell
}

// hookCommand is the line by which a tool calls our hook on a system.
func hookCommand(tool Tool, path, system string) string {
	path = filepath.ToSlash(path)
	switch {
	case system != "windows" || isPlain(path):
		return quote(path) + " " + tool.ID
	case tool.Shell.PowerShell:
		return callInPowerShell(path) + " " + tool.ID
	}
	// Git Bash and cmd both take double quotes.
	return `"` + path + `" ` + tool.ID
}

// isPlain reports whether every shell takes a path as it is.
func isPlain(path string) bool {
	return strings.Trim(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") == ""
}

// quote makes a path one word of a POSIX shell. Claude Code's allow rules match only single quotes.
func quote(path string) string {
	path = filepath.ToSlash(path)
	if isPlain(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// callInPowerShell names a program to run. Without the &, a quoted path is only a string.
func callInPowerShell(path string) string {
	path = filepath.ToSlash(path)
	if isPlain(path) {
		return path
	}
	// It takes the curly quotes for straight ones.
	return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(path) + "'"
}
