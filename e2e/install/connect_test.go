//go:build e2e && linux

package install

import "testing"

func TestThePipedInstallerAsksOnlyOnATerminal(t *testing.T) {
	m := newMachine(t)
	m.Output(m.installer("old"))
	m.expectGone("~/.claude/settings.json", "~/.codex/hooks.json")

	install := m.installer("new")
	install.Args[2] += "; echo ended; sleep 600"
	term := m.OnTerminal(install)
	term.WaitFor("Connect your agents? [Y/n]")
	term.Press("Enter")
	term.WaitFor("ended")
	m.expect(term.Screen(), "Hooks need review", "membridge dashboard")
	m.expect(m.Read("~/.claude/settings.json"), "membridge-hook")
	m.OnTerminal(install).WaitFor("ended")
}
