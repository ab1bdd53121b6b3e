package spec

import (
	"slices"

	"github.com/tidwall/gjson"
)

// ShellCommand is the command of a call to one of the tool's shells, which have those names. For any other call it is "".
func ShellCommand(input gjson.Result, shells ...string) string {
	if !slices.Contains(shells, input.Get("tool_name").Str) {
		return ""
	}
	return input.Get("tool_input.command").Str
}

// WithoutFiles suits a tool that reads and edits files by other means than its shell. An event that names a file
// first catches up on other sessions, which is too slow for every command.
func WithoutFiles(event Event) Event {
	event.Files = nil
	event.Edited = false
	return event
}
