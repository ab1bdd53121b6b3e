// Package sketch samples the lines of files, to tell later whether they were rewritten.
package sketch

import (
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const (
	sketchLines   = 32
	maxSketchFile = 2 << 20
	// A file is largely rewritten when less than this share of its lines remains.
	survivingPercent = 40
	// lineHashMask keeps hashes too short to recover a line from.
	lineHashMask = 1<<20 - 1
)

// Sketch is a sample of the hashes of a file's lines. Unlike a commit, it also knows work not yet committed.
type Sketch []uint32

// lineHashes returns the sorted hashes of a file's lines, none for a folder or a huge file, and whether it exists.
func lineHashes(checkout, path string) (Sketch, bool) {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return nil, false
	}
	defer root.Close()
	info, err := root.Stat(path)
	if err != nil {
		return nil, false
	}
	if !info.Mode().IsRegular() || info.Size() > maxSketchFile {
		return nil, true
	}
	data, _ := fs.ReadFile(root.FS(), path)
	hashes := Sketch{}
	for line := range strings.Lines(string(data)) {
		line = strings.Join(strings.Fields(line), "")
		if len(line) > 2 {
			hashes = append(hashes, crc32.ChecksumIEEE([]byte(line))&lineHashMask)
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes), true
}

// Files samples those of some files that exist in a checkout.
func Files(checkout string, paths []string) map[string]Sketch {
	sketches := map[string]Sketch{}
	for _, path := range paths {
		if hashes, exists := lineHashes(checkout, path); exists {
			sketches[path] = hashes[:min(len(hashes), sketchLines)]
		}
	}
	return sketches
}

// Inspector compares files with their sketches, reading each file once.
type Inspector map[[2]string]inspected

type inspected struct {
	hashes Sketch
	exists bool
}

// Staleness is "deleted" or "rewritten" if that befell one of the sketched files, or else "".
func (in Inspector) Staleness(checkout string, sketches map[string]Sketch) (reason string) {
	for path, sketch := range sketches {
		now, seen := in[[2]string{checkout, path}]
		if !seen {
			now.hashes, now.exists = lineHashes(checkout, path)
			in[[2]string{checkout, path}] = now
		}
		if !now.exists {
			return "deleted"
		}
		surviving := 0
		for _, hash := range sketch {
			if _, found := slices.BinarySearch(now.hashes, hash); found {
				surviving++
			}
		}
		if now.hashes != nil && len(sketch) >= 3 && 100*surviving < survivingPercent*len(sketch) {
			reason = "rewritten"
		}
	}
	return reason
}
