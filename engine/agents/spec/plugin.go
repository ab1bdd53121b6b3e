package spec

import (
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"
)

//go:embed plugin.js
var pluginStart string

// Plugin gives a tool's script the function `ask`, by which it calls our hook.
func Plugin(toolID, script string) string {
	return strings.Replace(pluginStart, "TOOL_ID", toolID, 1) + "\n" + script
}

// PluginDialect is spoken by the scripts that we give to tools which have no command hooks.
var PluginDialect = Dialect{Event: ReadPlugin, Answer: Under("additionalContext")}

// ReadPlugin reads an event from one of those scripts. They give a shell command's output and status.
func ReadPlugin(input gjson.Result) Event {
	event := Read(input)
	event.Command = ShellCommand(input, "bash", "powershell")
	if event.Command == "" {
		return event
	}
	event.Output = input.Get("tool_response.output").Str
	event.Failed = input.Get("tool_response.exit").Int() != 0
	return WithoutFiles(event)
}
