package state

import (
	"cmp"

	"membridge/engine/system/host"
)

// RunInTerminal runs one of our commands, for this store, in a new terminal window.
func (env *Env) RunInTerminal(args ...string) error {
	args = append(args, "--dir", env.Dir)
	cli, err := env.cliProgram()
	argv := append([]string{cmp.Or(cli, "membridge")}, args...)
	if err == nil {
		err = host.OpenTerminal(argv)
	}
	if err != nil {
		return Invalid("Cannot open a terminal (%v). Run this in one: %s", err, host.ShellLine(argv))
	}
	return nil
}
