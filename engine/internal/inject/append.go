package inject

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
)

// AppendOwn adds a line to a file in .membridge/ with one write, so that concurrent writers do not mix.
func AppendOwn(checkout, name string, line []byte) error {
	if err := CheckHidden(context.Background(), checkout, name); err != nil {
		return err
	}
	if _, err := ReadOwn(checkout, ".gitignore"); errors.Is(err, fs.ErrNotExist) {
		if _, err := WriteOwn(nil, checkout, ".gitignore", []byte(ignoreAll)); err != nil {
			return err
		}
	}
	existing, err := ReadOwn(checkout, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(existing) > 0 && existing[len(existing)-1] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(path.Join(ownDir, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// DeleteOwn deletes a file in .membridge/, if it is there.
func DeleteOwn(checkout, name string) error {
	r, err := start(nil, checkout, false)
	if err != nil {
		return err
	}
	defer r.folder.close()
	if r.deleteOwn(name, deleted); len(r.result.Problems) > 0 {
		return errors.New(r.result.Problems[0].Message)
	}
	return nil
}

// IsUsers reports whether a project file holds more than our block.
func IsUsers(checkout, name string) bool {
	f, err := openFolder(checkout, true)
	if err != nil {
		return false
	}
	defer f.close()
	text, info, err := f.read(name)
	return err == nil && info != nil && (text == "" || !holdsOnlyBlock(text))
}
