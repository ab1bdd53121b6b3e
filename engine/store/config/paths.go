package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"membridge/engine/system/paths"
)

// Exclusion is the globs that one pattern of the exclude setting stands for.
type Exclusion []string

// NewExclusion follows the links in an absolute pattern. A relative one may match at any depth.
func NewExclusion(home, pattern string) Exclusion {
	pattern = paths.ExpandHome(home, strings.TrimSpace(pattern))
	if !filepath.IsAbs(pattern) {
		return Exclusion{"**/" + pattern}
	}
	if resolved, err := filepath.EvalSymlinks(pattern); err == nil {
		return Exclusion{pattern, resolved}
	}
	return Exclusion{pattern}
}

// Covers reports whether it matches a folder or one above it.
// Case is ignored, and how accents are encoded: capturing a project that the user meant to exclude is the worse mistake.
func (e Exclusion) Covers(path string) bool {
	fold := func(path string) string {
		return norm.NFC.String(strings.ToLower(filepath.ToSlash(filepath.Clean(path))))
	}
	return slices.ContainsFunc(e, func(glob string) bool {
		matched, _ := doublestar.Match(fold(glob)+"/**", fold(path)+"/")
		return matched || strings.HasPrefix(fold(path)+"/", fold(glob)+"/")
	})
}

// Excluded reports whether any of some patterns covers a folder.
func Excluded(home string, patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return NewExclusion(home, pattern).Covers(path) })
}
