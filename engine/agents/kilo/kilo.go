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
	History: Adapter{},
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
type Adapter struct{}

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (Adapter) Roots() []string { return append([]string{fork.Root()}, extension.Roots()...) }

func (Adapter) Match(path string) bool { return fork.Match(path) || clinetask.Match(path) }

func (Adapter) Find([]string) ([]transcript.File, error) {
	databases, databasesErr := fork.Find()
	tasks, tasksErr := clinetask.Find(extension.Roots())
	return append(databases, tasks...), errors.Join(databasesErr, tasksErr)
}

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	if clinetask.Match(path) {
		return clinetask.Read(path, emit)
	}
	return opencode.Adapter{}.Read(path, from, emit)
}
