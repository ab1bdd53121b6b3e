package host

import (
	"os/exec"
	"syscall"

	"github.com/gen2brain/beeep"
)

const createNewConsole = 0x00000010

// Notify shows a toast.
func Notify(title, body string) error { return beeep.Notify(title, body, "") }

// OpenTerminal runs a command in a console window of its own.
func OpenTerminal(argv []string) error {
	cmd := exec.Command("conhost.exe", argv...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNewConsole}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
