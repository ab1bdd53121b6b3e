package inject

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"membridge/engine/memory"
)

const (
	largestFile = 8 << 20
	tempSuffix  = ".membridge-tmp"
)

var (
	errLink     = errors.New("it is a link that does not lead to a text file in the project")
	errNotFile  = errors.New("it is not an ordinary file of at most 8 MB")
	errReadOnly = errors.New("it is read-only")
	errBusy     = errors.New("it keeps changing")
)

// folder reads and writes below one directory, and cannot be led out of it. Names use forward slashes.
type folder struct {
	root   *os.Root
	dryRun bool
	// beforeSwap lets a test edit a file at the worst moment.
	beforeSwap func()
}

func openFolder(dir string, dryRun bool) (*folder, error) {
	root, err := os.OpenRoot(dir)
	return &folder{root: root, dryRun: dryRun}, err
}

func (f *folder) close()                 { _ = f.root.Close() }
func (f *folder) abs(name string) string { return filepath.Join(f.root.Name(), name) }

// isDirect reports whether name is inside the folder and reached through no link.
func (f *folder) isDirect(name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		if info, err := f.root.Lstat(
			name,
		); err == nil && info.Mode()&fs.ModeSymlink != 0 ||
			strings.EqualFold(path.Base(name), ".git") {
			return false
		}
	}
	return true
}

// resolve follows links to the file that would really be written. A link may only lead to another
// document, or a repository could have us write into its scripts or its git configuration.
func (f *folder) resolve(name string) (string, error) {
	name = path.Clean(filepath.ToSlash(name))
	if f.isDirect(name) {
		return name, nil
	}
	top, _ := filepath.EvalSymlinks(f.root.Name())
	target, err := filepath.EvalSymlinks(f.abs(name))
	if err == nil {
		target, err = filepath.Rel(top, target)
	}
	target = filepath.ToSlash(target)
	isDocument := slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(path.Ext(target))) ||
		strings.HasSuffix(target, "rules")
	if err != nil || !f.isDirect(target) || !isDocument {
		return name, errLink
	}
	return target, nil
}

// read returns a file's text, and a nil info when it does not exist.
func (f *folder) read(name string) (string, fs.FileInfo, error) {
	info, err := f.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", info, errNotFile
	}
	data, err := f.root.ReadFile(name)
	return string(data), info, err
}

// change gives a file's new text, and whether the file is to exist.
type change func(text string, exists bool) (string, bool, error)

func becomes(text string) change {
	return func(string, bool) (string, bool, error) { return text, true, nil }
}

func deleted(string, bool) (string, bool, error) { return "", false, nil }

// edit applies a change atomically, and applies it again if someone else writes meanwhile.
// The action is "" when the bytes stay the same.
func (f *folder) edit(name string, mode fs.FileMode, apply change) (memory.FileChange, error) {
	for range 5 {
		old, info, err := f.read(name)
		if err != nil {
			return memory.FileChange{}, err
		}
		text, keep, err := apply(old, info != nil)
		if err != nil || keep == (info != nil) && (text == old || !keep) {
			return memory.FileChange{}, err
		}
		done := memory.FileChange{Path: f.abs(name), Action: "created"}
		if info != nil {
			mode = info.Mode().Perm()
			if mode&0o200 == 0 {
				return memory.FileChange{}, errReadOnly
			}
			done.Action = "updated"
			if !keep {
				done.Action = "deleted"
			}
		}
		if f.dryRun {
			return done, nil
		}
		err = f.swap(name, old, info != nil, text, keep, mode)
		if err == nil {
			return done, nil
		}
		if !errors.Is(err, errBusy) {
			return memory.FileChange{}, err
		}
	}
	return memory.FileChange{}, errBusy
}

// swap replaces old with text, or returns errBusy with the other writer's text in place.
func (f *folder) swap(name, old string, existed bool, text string, keep bool, mode fs.FileMode) error {
	commit := func() error { return f.root.Remove(name) }
	if keep {
		temp, err := f.stage(name, text, mode)
		if err != nil {
			return err
		}
		defer func() { _ = f.root.Remove(temp) }()
		commit = func() error { return f.root.Rename(temp, name) }
	}
	if now, info, err := f.read(name); err != nil || now != old || (info != nil) != existed {
		return errors.Join(errBusy, err)
	}
	// A write that lands between that check and the rename goes to the replaced file, so hold it open.
	// Windows cannot replace an open file, which protects such a writer there.
	var replaced *os.File
	if existed && filepath.Separator == '/' {
		replaced, _ = f.root.Open(name)
		if replaced != nil {
			defer replaced.Close()
		}
	}
	if f.beforeSwap != nil {
		f.beforeSwap()
	}
	if err := commit(); err != nil || replaced == nil {
		return err
	}
	awaitWriters(replaced)
	late, err := io.ReadAll(replaced)
	if err != nil || string(late) == old {
		return nil
	}
	// Lines that were appended are carried over. Putting the old file back would lose any appended since.
	if added, ok := strings.CutPrefix(
		string(late),
		old,
	); ok && keep && strings.HasSuffix(old, "\n") &&
		strings.HasSuffix(text, "\n") {
		file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.WriteString(added)
		return errors.Join(err, file.Close())
	}
	temp, err := f.stage(name, string(late), mode)
	if err != nil {
		return err
	}
	if err := f.root.Rename(temp, name); err != nil {
		return err
	}
	return errBusy
}

// stage writes a temporary file, where git cannot see it if there is such a place.
func (f *folder) stage(name, text string, mode fs.FileMode) (string, error) {
	dir := path.Dir(name)
	if err := f.root.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if _, err := f.root.Lstat(ownIgnore); err == nil && f.isDirect(ownDir) {
		dir = ownDir
	}
	temp := path.Join(dir, "."+rand.Text()[:8]+tempSuffix)
	file, err := f.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	if err == nil && path.Dir(name) != ownDir && name != briefFile {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = f.root.Remove(temp)
	}
	return temp, err
}

// missingDirs lists the folders that creating name would create, deepest first.
func (f *folder) missingDirs(name string) []string {
	var dirs []string
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, err := f.root.Lstat(dir); err != nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// prune deletes those of dirs that are empty.
func (f *folder) prune(dirs ...string) {
	for _, dir := range dirs {
		if info, err := f.root.Lstat(dir); err == nil && info.IsDir() && !f.dryRun {
			_ = f.root.Remove(dir)
		}
	}
}
