//go:build !windows

// Package proc hides the differences between systems in starting and stopping processes.
package proc

import (
	"os/exec"
	"syscall"
)

// Hide keeps a child from opening a console window.
func Hide(*exec.Cmd) {}

// Detach lets a child outlive this process and its terminal.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillTreeOnCancel has the end of a command's context kill what the command started, too.
func KillTreeOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
