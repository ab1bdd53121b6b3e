package projectdir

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
	TempSuffix  = ".membridge-tmp"
)

var (
	ErrLink     = errors.New("it is a link that does not lead to a text file in the project")
	ErrNotFile  = errors.New("it is not an ordinary file of at most 8 MB")
	ErrReadOnly = errors.New("it is read-only")
	errBusy     = errors.New("it keeps changing")
)

// Folder reads and writes below one directory, and cannot be led out of it. Names use forward slashes.
type Folder struct {
	Root   *os.Root
	DryRun bool
	// beforeSwap lets a test edit a file at the worst moment.
	beforeSwap func()
}

func Open(dir string, dryRun bool) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	return &Folder{Root: root, DryRun: dryRun}, err
}

func (f *Folder) Close()                 { _ = f.Root.Close() }
func (f *Folder) Abs(name string) string { return filepath.Join(f.Root.Name(), name) }

// IsDirect reports whether name is inside the folder and reached through no link.
func (f *Folder) IsDirect(name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		info, err := f.Root.Lstat(name)
		isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
		if isLink || strings.EqualFold(path.Base(name), ".git") {
			return false
		}
	}
	return true
}

// Resolve follows links to the file that would really be written. A link may only lead to another
// document, or a repository could have us write into its scripts or its git configuration.
func (f *Folder) Resolve(name string) (string, error) {
	name = path.Clean(filepath.ToSlash(name))
	if f.IsDirect(name) {
		return name, nil
	}
	top, _ := filepath.EvalSymlinks(f.Root.Name())
	target, err := filepath.EvalSymlinks(f.Abs(name))
	if err != nil {
		return name, ErrLink
	}
	target, err = filepath.Rel(top, target)
	if err != nil {
		return name, ErrLink
	}
	target = filepath.ToSlash(target)
	isDocument := slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(path.Ext(target))) ||
		strings.HasSuffix(target, "rules")
	if !f.IsDirect(target) || !isDocument {
		return name, ErrLink
	}
	return target, nil
}

// Read returns a file's text, and a nil info when it does not exist.
func (f *Folder) Read(name string) (string, fs.FileInfo, error) {
	info, err := f.Root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", info, ErrNotFile
	}
	data, err := f.Root.ReadFile(name)
	return string(data), info, err
}

// Change gives a file's new text, and whether the file is to exist.
type Change func(text string, exists bool) (string, bool, error)

func Becomes(text string) Change {
	return func(string, bool) (string, bool, error) { return text, true, nil }
}

func Deleted(string, bool) (string, bool, error) { return "", false, nil }

// Edit applies a change atomically, and applies it again if someone else writes meanwhile.
// The action is "" when the bytes stay the same.
func (f *Folder) Edit(name string, mode fs.FileMode, apply Change) (memory.FileChange, error) {
	for range 5 {
		old, info, err := f.Read(name)
		if err != nil {
			return memory.FileChange{}, err
		}
		text, keep, err := apply(old, info != nil)
		if err != nil {
			return memory.FileChange{}, err
		}
		if keep == (info != nil) && (text == old || !keep) {
			return memory.FileChange{}, nil
		}
		done := memory.FileChange{Path: f.Abs(name), Action: "created"}
		if info != nil {
			mode = info.Mode().Perm()
			if mode&0o200 == 0 {
				return memory.FileChange{}, ErrReadOnly
			}
			done.Action = "updated"
			if !keep {
				done.Action = "deleted"
			}
		}
		if f.DryRun {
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
func (f *Folder) swap(name, old string, existed bool, text string, keep bool, mode fs.FileMode) error {
	commit := func() error { return f.Root.Remove(name) }
	if keep {
		temp, err := f.stage(name, text, mode)
		if err != nil {
			return err
		}
		defer func() { _ = f.Root.Remove(temp) }()
		commit = func() error { return f.Root.Rename(temp, name) }
	}
	now, info, err := f.Read(name)
	if err != nil {
		return errors.Join(errBusy, err)
	}
	if now != old || (info != nil) != existed {
		return errBusy
	}
	// A write that lands between that check and the rename goes to the replaced file, so hold it open.
	// Windows cannot replace an open file, which protects such a writer there.
	var replaced *os.File
	if existed && filepath.Separator == '/' {
		replaced, _ = f.Root.Open(name)
		if replaced != nil {
			defer replaced.Close()
		}
	}
	if f.beforeSwap != nil {
		f.beforeSwap()
	}
	if err := commit(); err != nil {
		return err
	}
	if replaced == nil {
		return nil
	}
	awaitWriters(replaced)
	late, err := io.ReadAll(replaced)
	if err != nil {
		return nil
	}
	if string(late) == old {
		return nil
	}
	// Lines that were appended are carried over. Putting the old file back would lose any appended since.
	added, appended := strings.CutPrefix(string(late), old)
	if appended && keep && strings.HasSuffix(old, "\n") && strings.HasSuffix(text, "\n") {
		file, err := f.Root.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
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
	if err := f.Root.Rename(temp, name); err != nil {
		return err
	}
	return errBusy
}

// stage writes a temporary file, where git cannot see it if there is such a place.
func (f *Folder) stage(name, text string, mode fs.FileMode) (string, error) {
	dir := path.Dir(name)
	if err := f.Root.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if _, err := f.Root.Lstat(OwnIgnore); err == nil && f.IsDirect(OwnDir) {
		dir = OwnDir
	}
	temp := path.Join(dir, "."+rand.Text()[:8]+TempSuffix)
	file, err := f.Root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	if err == nil && path.Dir(name) != OwnDir && name != BriefFile {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = f.Root.Remove(temp)
	}
	return temp, err
}

// MissingDirs lists the folders that creating name would create, deepest first.
func (f *Folder) MissingDirs(name string) []string {
	var dirs []string
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, err := f.Root.Lstat(dir); err != nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Prune deletes those of dirs that are empty.
func (f *Folder) Prune(dirs ...string) {
	for _, dir := range dirs {
		if info, err := f.Root.Lstat(dir); err == nil && info.IsDir() && !f.DryRun {
			_ = f.Root.Remove(dir)
		}
	}
}
