package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Submodules lists the folders that a checkout's .gitmodules names, whether or not they are checked out.
func Submodules(checkout string) (dirs []string) {
	path := filepath.Join(checkout, ".gitmodules")
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	if !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil
	}
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		value = strings.Trim(strings.TrimSpace(value), `"`)
		if strings.EqualFold(strings.TrimSpace(key), "path") && filepath.IsLocal(value) && filepath.Clean(value) != "." {
			dirs = append(dirs, filepath.Join(checkout, value))
		}
	}
	return dirs
}

// Superproject returns the checkout of which this one is a submodule. A repository that only lies inside another is none.
func Superproject(checkout string) (string, bool) {
	outer, found := Find(filepath.Dir(checkout))
	return outer.Checkout, found && slices.Contains(Submodules(outer.Checkout), checkout)
}
