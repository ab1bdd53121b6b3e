package projects

import (
	"os"
	"syscall"
)

// Deny has every folder answer as a protected one does without consent, until it is allowed.
func Deny() (allow func()) {
	lstat = func(string) (os.FileInfo, error) { return nil, syscall.EPERM }
	open = func(string) (*os.File, error) { return nil, syscall.EPERM }
	return func() { lstat, open = os.Lstat, os.Open }
}
