package brief

import (
	"path/filepath"
	"strings"

	"membridge/engine/memory"
)

// At is the reader as one who asks now, from a folder of the checkout.
func (r Reader) At(dir string) Reader {
	r.Live = true
	if folder, err := filepath.Rel(r.Checkout, dir); err == nil && folder != "." && filepath.IsLocal(folder) {
		r.Folder = filepath.ToSlash(folder)
	}
	return r
}

// sharedDepth counts the leading folders that a path has in common with the reader's.
func (r Reader) sharedDepth(path string) (depth int) {
	names := strings.Split(path, "/")
	for name := range strings.SplitSeq(r.Folder, "/") {
		if name == "" || depth == len(names) || names[depth] != name {
			break
		}
		depth++
	}
	return depth
}

// nearness is higher the closer a task's files come to the reader's folder.
func (r Reader) nearness(t memory.Task) (depth int) {
	// Work that stopped before its first edit may be about any folder.
	if len(t.Files) == 0 && t.IsWaiting() {
		return r.sharedDepth(r.Folder)
	}
	for _, file := range t.Files {
		depth = max(depth, r.sharedDepth(file))
	}
	return depth
}

// Concerns reports whether a folder is the reader's, or lies above or below it.
func (r Reader) Concerns(dir string) bool {
	return r.Folder == "" || dir == "." || strings.HasPrefix(r.Folder+"/", dir+"/") || strings.HasPrefix(dir, r.Folder+"/")
}

// CommandNearness puts the commands of the reader's folder first, then those of the folders above it, then the rest.
func (r Reader) CommandNearness(k memory.KnownCommand) int {
	if !r.Concerns(k.Dir) {
		return 0
	}
	return 1 + r.sharedDepth(k.Dir)
}
