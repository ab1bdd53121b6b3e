package state

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"membridge/engine/text/plain"
	"membridge/engine/text/redact"
)

// FileName readies a path for the store, which keeps paths apart by control characters.
func FileName(r *redact.Redactor, path string) redact.Text { return r.Clip(plain.Name(path), 1000) }

func SetIf[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// LocalPath keeps a path from elsewhere inside the project: any other becomes its base name.
func LocalPath(file string) string {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if !filepath.IsLocal(file) || strings.Contains(file, ":/") || file[0] == '~' {
		return strings.ReplaceAll(path.Base(file), "..", "_")
	}
	return file
}

// Earlier takes the zero time as never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func AppendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
