package projects

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// asOnDisk spells each name in a path as its folder lists it. A Mac's disk opens a name in any case,
// and with its accents composed or not.
func asOnDisk(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	parent = asOnDisk(parent)
	name := filepath.Base(path)
	names := namesIn(parent)
	if slices.Contains(names, name) {
		return filepath.Join(parent, name)
	}
	composed := norm.NFC.String(name)
	for _, listed := range names {
		if strings.EqualFold(norm.NFC.String(listed), composed) {
			return filepath.Join(parent, listed)
		}
	}
	return filepath.Join(parent, name)
}

// namesIn is empty for a folder that cannot be listed.
func namesIn(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
