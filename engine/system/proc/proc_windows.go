package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

const createNoWindow = 0x08000000

// Hide keeps a child from opening a console window.
func Hide(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true, CreationFlags: createNoWindow}
}

// Detach lets a child outlive this process and its terminal.
func Detach(cmd *exec.Cmd) {
	Hide(cmd)
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// KillTreeOnCancel has the end of a command's context kill what the command started, too.
func KillTreeOnCancel(cmd *exec.Cmd) {
	Hide(cmd)
	cmd.Cancel = func() error {
		kill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
		Hide(kill)
		return kill.Run()
	}
}
