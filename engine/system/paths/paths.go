// Package paths answers small questions about paths.
package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Home is this process's home folder, or "" if it has none.
func Home() string {
	home, _ := os.UserHomeDir()
	return home
}

// ConfigDir is the system's folder for application settings, or "" if there is none.
func ConfigDir(home string) string {
	switch {
	case runtime.GOOS == "windows", runtime.GOOS != "darwin" && os.Getenv("XDG_CONFIG_HOME") != "":
		dir, _ := os.UserConfigDir()
		return dir
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support")
	}
	return filepath.Join(home, ".config")
}

// ExpandHome replaces a leading ~ or $HOME with the user's home folder.
func ExpandHome(home, path string) string {
	top := path[:strings.IndexAny(path+"/", `/\`)]
	if !slices.Contains([]string{"~", "$HOME", "${HOME}", "%USERPROFILE%"}, top) {
		return path
	}
	if home == "" {
		return path
	}
	return filepath.Join(home, path[len(top):])
}

// Exists reports whether a path leads to a file or a folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsDir reports whether a folder exists.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsWithin reports whether a path is a folder, or inside it.
func IsWithin(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}
