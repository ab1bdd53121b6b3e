package agents

import (
	"slices"
	"strconv"
	"strings"

	"membridge/engine/memory"
)

const (
	summaryArgs = " summary add"
	ruleNotice  = "# Written by `membridge setup`; `membridge remove-hooks` deletes it.\n"
)

// SummaryCommand is the one spelling of the summary command that the allow rule matches.
func SummaryCommand(id, cliPath string) string {
	if UsesPowerShell(id) {
		return callInPowerShell(cliPath) + summaryArgs
	}
	return quote(cliPath) + summaryArgs
}

// AllowSummary lets the tool run SummaryCommand, and nothing else, without asking.
// It does nothing for a tool that has no such rules.
func AllowSummary(home string, l Ledger, id, cliPath string) (memory.FileChange, error) {
	tool, _ := Lookup(id)
	allow := tool.Allow
	if allow.Text == nil {
		return memory.FileChange{}, nil
	}
	path, rule := tool.File(home, allow.File), allow.Text(cliPath, SummaryCommand(id, cliPath))
	if allow.List == nil {
		return editOwnFile(l, path, ruleNotice+rule+"\n")
	}
	return editJSON(l, path, func(s settings) error {
		s.dropOtherRules(allow.List, rule)
		if slices.Contains(decode[[]string](s, allow.List...), rule) {
			return nil
		}
		return s.append(rule, allow.List...)
	})
}

// DisallowSummary takes out the rule that AllowSummary added.
func DisallowSummary(home string, l Ledger, tool Tool) (memory.FileChange, error) {
	allow := tool.Allow
	if allow.Text == nil {
		return memory.FileChange{}, nil
	}
	path := tool.File(home, allow.File)
	if allow.List == nil {
		return removed(editOwnFile(l, path, ""))
	}
	return removed(editJSON(l, path, func(s settings) error {
		// The rule for no program differs from every one that we wrote.
		s.dropOtherRules(allow.List, allow.Text("", summaryArgs))
		return nil
	}))
}

// AllowFile is the file of our own that holds a tool's allow rule, or "" if it has none.
func AllowFile(home string, tool Tool) string {
	if tool.Allow.Text == nil || tool.Allow.List != nil {
		return ""
	}
	return tool.File(home, tool.Allow.File)
}

// dropOtherRules takes out of a list the rules that are like this one, but for our program at another path.
func (s settings) dropOtherRules(list []string, rule string) {
	ending := rule[strings.LastIndex(rule, summaryArgs):]
	for i, old := range slices.Backward(decode[[]string](s, list...)) {
		if old != rule && strings.Contains(old, "/membridge") && strings.HasSuffix(old, ending) {
			s.Delete(append(slices.Clone(list), strconv.Itoa(i))...)
		}
	}
}
