package projects

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"membridge/engine/system/git"
	"membridge/engine/system/paths"
)

// OffMarker is the empty file that pauses a project.
const OffMarker = ".membridge-off"

// Folder is what the file system says about a directory in which an agent ran.
type Folder struct {
	// Named is the directory as it was given, and Dir the same with links resolved.
	Named, Dir string
	// Checkout is the top of its worktree, and Main that of the main checkout. With no git, both are Dir.
	Checkout, Main string
	IsRepo, Exists bool
	// IsWorkspace is set in a Jujutsu workspace that has no git repository at its top.
	IsWorkspace bool
	// Layout is set for a folder that is gone, if its path names its repository.
	Layout Layout
	// Remote and RootCommit recognise a repository that has moved. loadIdentity fills them in.
	Remote, RootCommit string

	repo git.Repo
	// siblings are a bare repository's worktrees, which have only each other to be known by.
	siblings []string
	disk     *Disk
}

// Inspect looks at a directory, which need not exist any more. It does not start git.
func Inspect(home, dir string) Folder {
	f := Folder{Named: filepath.Clean(dir), Dir: Resolve(dir)}
	f.Checkout = f.Dir
	f.Main = f.Dir
	f.Exists = paths.IsDir(f.Dir)
	// A home folder under git, for dotfiles, does not make one project of everything in it.
	if repo, ok := git.Find(f.Dir); ok && (repo.Checkout == f.Dir || !IsTooBroad(home, repo.Checkout)) {
		f.Checkout = repo.Checkout
		f.Main = repo.Main
		f.IsRepo = true
		f.repo = repo
		if repo.BareName() != "" {
			f.siblings = repo.Worktrees()
		}
	} else if top, main, ok := jjWorkspace(home, f.Dir); ok {
		f.Checkout = top
		f.Main = main
		f.IsWorkspace = true
	}
	if f.Exists {
		return f
	}
	if checkout, top, ok := innerWorktree(home, f.Dir); ok {
		f.Checkout = top
		if !f.IsRepo {
			f.Main = checkout
		}
	} else if layout, ok := worktreeLayout(f.Dir); ok && !f.HasTop() && !paths.IsDir(layout.top) {
		f.Layout = layout
		f.Checkout = layout.top
		f.Main = layout.group
	}
	return f
}

// loadIdentity asks git for the remote and the root commit, where they are not yet known.
func (f *Folder) loadIdentity(ctx context.Context) {
	if !f.IsRepo {
		return
	}
	if f.Remote == "" {
		out, _ := git.Run(ctx, f.Main, "config", "--get", "remote.origin.url")
		f.Remote = git.NormaliseRemote(out)
	}
	if f.RootCommit == "" {
		out, _ := git.Run(ctx, f.Main, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
		f.RootCommit = strings.TrimSpace(out)
	}
}

// offSince reports whether a marker in the folder, or above it, pauses it, and since when.
func offSince(dir string) (time.Time, bool) {
	marked, since := markedFolder(dir)
	return since, marked != ""
}

// markedFolder is the folder, at or above this one, that has a marker, and the marker's time. It is "" if none has.
func markedFolder(dir string) (string, time.Time) {
	for _, dir := range ancestors(dir) {
		if info, err := os.Lstat(filepath.Join(dir, OffMarker)); err == nil {
			return dir, info.ModTime()
		}
	}
	return "", time.Time{}
}

// Relative names a file from the top of its checkout, with forward slashes. A file outside it is its base name.
func (f Folder) Relative(path string) string {
	if name, ok := f.Inside(path); ok {
		return name
	}
	return filepath.Base(path)
}

// Inside is Relative for a file in the checkout, and reports whether it is one.
func (f Folder) Inside(path string) (string, bool) {
	roots := []string{f.Checkout}
	if named, ok := strings.CutSuffix(f.Named, strings.TrimPrefix(f.Dir, f.Checkout)); ok {
		roots = append(roots, named)
	}
	for _, root := range roots {
		rest, ok := strings.CutPrefix(path, root+string(filepath.Separator))
		if !ok {
			continue
		}
		// A session can step into a worktree that lies inside its checkout.
		for _, folder := range innerWorktrees {
			if inner, ok := strings.CutPrefix(rest, folder); ok && strings.ContainsRune(inner, filepath.Separator) {
				_, rest, _ = strings.Cut(inner, string(filepath.Separator))
			}
		}
		return filepath.ToSlash(rest), true
	}
	return "", false
}

// Resolve gives as much of a path as exists its one true name: with links followed, and spelled as on disk.
func Resolve(path string) string {
	path = filepath.Clean(path)
	for _, dir := range ancestors(path) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			// On Windows, EvalSymlinks has done it.
			if runtime.GOOS == "darwin" {
				resolved = asOnDisk(resolved)
			}
			return filepath.Join(resolved, strings.TrimPrefix(path, dir))
		}
	}
	return path
}

// IsTooBroad reports whether a folder is the home folder or a root, into which nothing is ever written.
func IsTooBroad(home, dir string) bool {
	return dir == filepath.Dir(dir) || home != "" && slices.Contains([]string{filepath.Clean(home), Resolve(home)}, dir)
}

// ancestors lists a path and then each folder above it.
func ancestors(path string) []string {
	all := []string{path}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		all = append(all, parent)
	}
	return all
}

// HasTop reports whether anything but the folder itself says where its project begins.
func (f Folder) HasTop() bool { return f.IsRepo || f.IsWorkspace || f.Layout.Name != "" }

// Name is what a new project in the folder is called.
func (f Folder) Name() string { return cmp.Or(f.Layout.Name, f.repo.BareName(), filepath.Base(f.Main)) }

// aliases are the paths by which the folder's project may be known.
func (f Folder) aliases() []string {
	paths := []string{f.Checkout, f.Main}
	// The first release kept a path in the case in which it was typed.
	typed := f.Named[:min(len(f.Named), len(f.Checkout))]
	if typed != f.Checkout && strings.EqualFold(typed, f.Checkout) && runtime.GOOS == "darwin" {
		paths = append(paths, typed)
	}
	return append(paths, f.siblings...)
}

// Born is about when the folder's repository was made, or zero. Git writes these files once.
func (f Folder) Born() time.Time {
	for _, name := range []string{"description", "branches", "info", "refs"} {
		if info, err := os.Stat(filepath.Join(f.repo.CommonDir, name)); err == nil && f.IsRepo {
			return info.ModTime()
		}
	}
	return time.Time{}
}
