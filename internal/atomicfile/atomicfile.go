// Package atomicfile owns the replacing of a file, so that a reader, or a crash, sees the old content or the new.
package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// TempPattern matches the name of a file that is still being written.
const TempPattern = ".membridge-*.tmp"

// Write saves data through a temporary sibling. A link is followed, and an existing file keeps its mode.
func Write(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return WritePrivate(path, func(temp *os.File) error {
		if _, err := temp.Write(data); err != nil {
			return err
		}
		return temp.Chmod(mode)
	})
}

// WritePrivate has write fill a file that only its owner can read, and puts that in place of whatever is at path,
// a link included. If write fails or panics, nothing changes.
func WritePrivate(path string, write func(temp *os.File) error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), TempPattern)
	if err != nil {
		return err
	}
	// Neither has anything to do after a success.
	defer os.Remove(temp.Name())
	defer temp.Close()

	if err := write(temp); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// RemoveTemp deletes what a killed write left. It leaves any other file.
func RemoveTemp(path string) error {
	if isTemp, _ := filepath.Match(TempPattern, filepath.Base(path)); !isTemp {
		return nil
	}
	return os.RemoveAll(path)
}
