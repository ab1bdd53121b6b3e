package git

import (
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"membridge/engine/system/paths"
)

// ErrNoTools means that a Mac has only Apple's stand-in for git, which opens a dialog each time that it is run.
var ErrNoTools = errors.New("git is not installed; run `xcode-select --install`")

// appleGit is the stand-in, which passes on to the developer tools' git.
const appleGit = "/usr/bin/git"

// toolsFound is never unset, and a failure is never kept: the user may be installing them.
var toolsFound atomic.Bool

// CheckInstalled returns why git cannot be run, if it cannot.
func CheckInstalled() error {
	program, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	return checkTools(program, runtime.GOOS)
}

// checkTools refuses Apple's git while there is nothing behind it.
func checkTools(program, system string) error {
	if system != "darwin" || program != appleGit || toolsFound.Load() {
		return nil
	}
	folder, err := exec.Command("xcode-select", "--print-path").Output()
	if err != nil {
		return ErrNoTools
	}
	if !paths.Exists(filepath.Join(strings.TrimSpace(string(folder)), appleGit)) {
		return ErrNoTools
	}
	toolsFound.Store(true)
	return nil
}
