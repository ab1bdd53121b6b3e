// Package kilo describes Kilo Code. It is made from opencode, and its editor extension was once made from Roo Code.
package kilo

import (
	"errors"

	"membridge/engine/agents/cline/clinetask"
	"membridge/engine/agents/opencode"
	"membridge/engine/agents/spec"
	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

const (
	fork      opencode.Fork       = "kilo"
	extension clinetask.Extension = "kilocode.kilo-code"
)

// Tool describes Kilo Code.
var Tool = spec.Descriptor{
	ID:      string(fork),
	Name:    "Kilo Code",
	Aliases: []string{"kilocode"},
	History: New,
	Home:    spec.Location{Env: "XDG_CONFIG_HOME", Path: "kilo", Default: ".config/kilo"},

	Context:       [][]string{{"AGENTS.md"}, {"CLAUDE.md"}},
	OnlyWhereUsed: true,

	HookFile: "plugins/membridge.js",
	HookForm: fork.HookForm(),
	Dialect:  fork.Dialect(),

	MCP: spec.MCPConfig{Files: []string{"kilo.jsonc", "kilo.json"}, Key: "mcp", Type: "local", ClientName: "kilo"},

	Launch:     []string{"kilo"},
	Resume:     []string{"kilo", "--session"},
	PromptFlag: "--prompt",
	Shell:      spec.Shell{Marker: "KILO"},
}

// Adapter is the transcript.Adapter for Kilo Code.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string {
	return append([]string{fork.Root(a.Home)}, extension.Roots(a.Home)...)
}

func (Adapter) Match(path string) bool { return fork.Match(path) || clinetask.Match(path) }

func (a Adapter) Find([]string) ([]transcript.File, error) {
	databases, databasesErr := fork.Find(a.Home)
	tasks, tasksErr := clinetask.Find(extension.Roots(a.Home))
	return append(databases, tasks...), errors.Join(databasesErr, tasksErr)
}

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	if clinetask.Match(path) {
		return clinetask.Read(path, emit)
	}
	return opencode.Adapter{}.Read(path, from, emit)
}
