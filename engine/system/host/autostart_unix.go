//go:build !windows

package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"membridge/internal/atomicfile"
)

// inHome is "" when there is no home folder.
func inHome(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, name)
}

func inConfig(name string) string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if dir == "" {
		return inHome(filepath.Join(".config", name))
	}
	dir, _ = filepath.Abs(dir)
	return filepath.Join(dir, name)
}

func launchAgentPath() string { return inHome("Library/LaunchAgents/" + loginLabel + ".plist") }
func unitPath() string        { return inConfig("systemd/user/membridge.service") }
func unitLinkPath() string    { return inConfig("systemd/user/default.target.wants/membridge.service") }
func entryPath() string       { return inConfig("autostart/membridge.desktop") }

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
