//go:build !windows

package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"membridge/engine/agents/spec"
	"membridge/internal/atomicfile"
)

func inConfig(name string) string {
	return spec.Location{Env: "XDG_CONFIG_HOME", Path: name, Default: filepath.Join(".config", name)}.Resolve()
}

func launchAgentPath() string {
	return spec.Location{Default: "Library/LaunchAgents/" + LoginLabel + ".plist"}.Resolve()
}
func unitPath() string     { return inConfig("systemd/user/membridge.service") }
func unitLinkPath() string { return inConfig("systemd/user/default.target.wants/membridge.service") }
func entryPath() string    { return inConfig("autostart/membridge.desktop") }

// AutostartInstalled lists the parts of the login item that exist.
func AutostartInstalled() (paths []string) {
	for _, path := range []string{launchAgentPath(), unitLinkPath(), unitPath(), entryPath()} {
		if _, err := os.Lstat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// EnableAutostart writes the files that the system reads at the next login. It starts nothing.
func EnableAutostart(item LoginItem) error {
	if err := DisableAutostart(); err != nil {
		return err
	}
	_, noSystemd := exec.LookPath("systemctl")
	switch {
	case runtime.GOOS == "darwin":
		return write(launchAgentPath(), item.launchAgent())
	case item.Windowed || noSystemd != nil:
		return write(entryPath(), item.desktopEntry())
	}
	if err := write(unitPath(), item.systemdUnit()); err != nil {
		return err
	}
	// The link is all that `systemctl --user enable` makes, and making it needs no running user manager.
	if err := os.MkdirAll(filepath.Dir(unitLinkPath()), 0o755); err != nil {
		return err
	}
	return os.Symlink(unitPath(), unitLinkPath())
}

func write(path, text string) error {
	if path == "" {
		return errors.New("cannot find the home folder; set HOME")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text), 0o644)
}

// DisableAutostart removes the login item. What is running goes on.
func DisableAutostart() (err error) {
	for _, path := range AutostartInstalled() {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
