// Package roo describes Roo Code, an extension for VS Code.
package roo

import (
	"membridge/engine/agents/cline/clinetask"
	"membridge/engine/agents/spec"
	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

const extension clinetask.Extension = "rooveterinaryinc.roo-cline"

// Tool describes Roo Code. It has no hooks, and no command that opens it with a prompt.
var Tool = spec.Descriptor{
	ID:      "roo",
	Name:    "Roo Code",
	Aliases: []string{"roo-code"},
	History: New,
	Home:    spec.Location{Default: "Code/User/globalStorage/" + string(extension), AppData: true},

	// It gets no rule file: one in .roo/rules would hide the user's .roorules or .clinerules.
	Context:       [][]string{{"AGENTS.md"}, {"AGENT.md"}},
	OnlyWhereUsed: true,

	MCP: spec.MCPConfig{Files: []string{"settings/mcp_settings.json"}, Key: "mcpServers", ClientName: "roo code"},
}

// Adapter is the transcript.Adapter for Roo Code.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string { return extension.Roots(a.Home) }

func (Adapter) Match(path string) bool { return clinetask.Match(path) }

func (a Adapter) Find([]string) ([]transcript.File, error) { return clinetask.Find(a.Roots()) }

func (Adapter) Read(path string, _ transcript.Cursor, emit func(transcript.Batch) error) error {
	return clinetask.Read(path, emit)
}
