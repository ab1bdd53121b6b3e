package git

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Removal finds the commit behind HEAD that took most of some lines out of some files since a time, or "" if none did.
// It reports whether that commit only moved them.
func Removal(ctx context.Context, dir string, since time.Time, files []string, lines []uint32) (commit string, moved bool) {
	args := []string{"log", "-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--format=%x00%H", "--max-count=200",
		"--since=" + since.Format(time.RFC3339), "--"}
	for _, file := range files {
		args = append(args, ":(literal)"+file)
	}
	log, _ := Run(ctx, dir, args...) // a history that cannot be read shows no removal
	most := 0
	left := slices.Clone(lines)
	for _, record := range Fields(log) {
		hash, diff, _ := strings.Cut(record, "\n")
		before := len(left)
		left = Without(left, HashLines(diff, "-"))
		if before-len(left) > most {
			commit = hash
			most = before - len(left)
		}
	}
	if 2*len(left) >= len(lines) {
		return "", false
	}
	whole, _ := Run(ctx, dir, "diff-tree", "-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", commit)
	return commit, 2*(len(lines)-len(Without(lines, HashLines(whole, "+")))) > most
}
