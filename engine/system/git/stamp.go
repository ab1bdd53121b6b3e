package git

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
)

// Stamp changes when a commit is made, a branch moves or a worktree changes its branch. It starts no process.
func (r Repo) Stamp() string {
	paths := r.refFolders()
	for _, name := range []string{"packed-refs", "reftable", "HEAD", "index", "logs/HEAD"} {
		paths = append(paths, filepath.Join(r.CommonDir, name))
	}
	return stampOf(paths)
}

// Stamper is Stamp for one who asks often. Git replaces a file by a rename, which shows in its folder's time,
// so while nothing happens only the folders are looked at.
func (r Repo) Stamper() func() string {
	var folders []string
	var foldersSeen, stamp string
	return func() string {
		if stampOf(folders) == foldersSeen {
			return stamp
		}
		folders = append(r.existing(".", "refs", "reftable", "worktrees"), r.refFolders()...)
		foldersSeen = stampOf(folders)
		stamp = r.Stamp()
		return stamp
	}
}

// refFolders lists the folders that hold branches, and each linked worktree's own.
func (r Repo) refFolders() (folders []string) {
	folders = appendFolders(folders, filepath.Join(r.CommonDir, "refs", "heads"))
	folders = appendFolders(folders, filepath.Join(r.CommonDir, "refs", "remotes"))
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		folders = append(folders, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
	}
	return folders
}

func appendFolders(folders []string, dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return folders
	}
	folders = append(folders, dir)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = appendFolders(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

func (r Repo) existing(names ...string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(r.CommonDir, name)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func stampOf(paths []string) string {
	hash := fnv.New64a()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(hash, info.Size(), info.ModTime().UnixNano())
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
