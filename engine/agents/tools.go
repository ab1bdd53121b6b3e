package agents

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"membridge/engine/agents/spec"
)

// Tool is the descriptor of a listed tool.
type Tool = spec.Descriptor

// All lists every tool in the table.
func All() []Tool { return slices.Clone(tools) }

// Lookup finds a tool by its id.
func Lookup(id string) (Tool, bool) {
	if i := slices.IndexFunc(tools, func(t Tool) bool { return t.ID == id }); i >= 0 {
		return tools[i], true
	}
	return Tool{}, false
}

// Name is a tool's display name, or its id when it is not in the table.
func Name(id string) string {
	tool, _ := Lookup(id)
	return cmp.Or(tool.Name, id)
}

// ID gives the id for a name that someone typed.
func ID(typed string) string {
	typed = strings.ToLower(typed)
	for _, tool := range tools {
		if slices.Contains(tool.Aliases, typed) {
			return tool.ID
		}
	}
	return typed
}

// IsChat reports whether a tool's conversations were imported from an export.
func IsChat(id string) bool {
	tool, _ := Lookup(id)
	return tool.Chat
}

// Recorded lists the tools whose conversations can be in the store under their own id.
func Recorded() []string {
	var ids []string
	for _, tool := range tools {
		if tool.History != nil || tool.Chat {
			ids = append(ids, tool.ID)
		}
	}
	return ids
}

// Configurable lists the tools other than those of which we only read the history.
func Configurable() []Tool {
	return slices.DeleteFunc(All(), func(t Tool) bool { return t.History != nil && t.Home.Default == "" })
}

// Installed lists the tools on this machine that get a brief in every project.
func Installed() []string {
	var ids []string
	for _, tool := range tools {
		if len(tool.Context) > 0 && !tool.OnlyWhereUsed && tool.Present() {
			ids = append(ids, tool.ID)
		}
	}
	return ids
}

// Hooked lists the tools that have our hooks.
func Hooked() []string {
	var ids []string
	for _, tool := range tools {
		if HooksInstalled(tool.ID) {
			ids = append(ids, tool.ID)
		}
	}
	return ids
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Chats lists the tools whose conversations come from an export.
func Chats() []string {
	var ids []string
	for _, tool := range tools {
		if tool.Chat {
			ids = append(ids, tool.ID)
		}
	}
	return ids
}
