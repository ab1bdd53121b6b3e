// Package paths answers small questions about paths.
package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ExpandHome replaces a leading ~ or $HOME with the user's home folder.
func ExpandHome(path string) string {
	top := path[:strings.IndexAny(path+"/", `/\`)]
	if !slices.Contains([]string{"~", "$HOME", "${HOME}", "%USERPROFILE%"}, top) {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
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
