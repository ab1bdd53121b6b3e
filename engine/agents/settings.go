package agents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/system/bom"
	"membridge/engine/system/jsonedit"
	"membridge/engine/system/paths"
	"membridge/internal/atomicfile"
)

// Ledger remembers what we added to other tools' settings. It is given no text of the user's.
type Ledger interface {
	Records(owner string) (map[string][]byte, error)
	PutRecord(owner, key string, data []byte) error
	DeleteRecord(owner, key string) error
}

const ledgerOwner = "agents"

// scaffold is what we had to make in order to add our entries. It goes again once it is empty.
type scaffold struct {
	File bool     `json:"file,omitempty"`
	Dirs []string `json:"dirs,omitempty"`
	// Blank is the content of a file that held only white space.
	Blank *string    `json:"blank,omitempty"`
	Paths [][]string `json:"paths,omitempty"`
	// Version is set when we added the file's "version".
	Version bool `json:"version,omitempty"`
}

// editFile rewrites a settings file. The change has no action when the file was as wanted already.
func editFile(l Ledger, path string, edit func(old []byte, made *scaffold) ([]byte, error)) (memory.FileChange, error) {
	if path == "" {
		return memory.FileChange{}, errors.New("cannot find the home folder; set HOME")
	}
	// The tool may be saving the same file, in which case the edit starts again from its version.
	for range 5 {
		action, err := tryEdit(l, path, edit)
		if err == nil {
			return memory.FileChange{Path: path, Action: action}, nil
		}
		if !errors.Is(err, errChanged) {
			return memory.FileChange{}, fmt.Errorf("%s was left alone: %w", path, err)
		}
	}
	return memory.FileChange{}, fmt.Errorf("%s was left alone: %w", path, errChanged)
}

// editOwnFile writes a file that is wholly ours, or with no text deletes it. Its first line says who wrote it.
func editOwnFile(l Ledger, path, text string) (memory.FileChange, error) {
	return editFile(l, path, func(old []byte, made *scaffold) ([]byte, error) {
		first, _, _ := bytes.Cut(old, []byte("\n"))
		if len(old) > 0 && !bytes.Contains(first, []byte("Written by `membridge")) {
			return nil, errors.New("MemBridge did not write it; move it away and try again")
		}
		made.File = true
		return []byte(text), nil
	})
}

var errChanged = errors.New("another program keeps changing it")

func tryEdit(l Ledger, path string, edit func([]byte, *scaffold) ([]byte, error)) (string, error) {
	records, err := l.Records(ledgerOwner)
	if err != nil {
		return "", err
	}
	var made scaffold
	_ = json.Unmarshal(records[path], &made)
	old, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return "", err
	}
	if _, err := os.Lstat(path); missing && err == nil {
		return "", errors.New("it is a link to a file that does not exist")
	}
	if missing {
		made = scaffold{File: true}
		for dir := filepath.Dir(path); !paths.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			made.Dirs = append(made.Dirs, dir)
		}
	}
	data, err := edit(old, &made)
	if err != nil {
		return "", err
	}
	if bytes.Equal(data, old) {
		return "", nil
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return "", errors.New("it is read-only")
	}
	if now, _ := os.ReadFile(path); !bytes.Equal(now, old) {
		return "", errChanged
	}
	if len(data) == 0 && made.File {
		if err := os.Remove(path); err != nil {
			return "", err
		}
		for _, dir := range made.Dirs {
			_ = os.Remove(dir)
		}
		return "deleted", l.DeleteRecord(ledgerOwner, path)
	}
	record, _ := json.Marshal(made)
	if err := l.PutRecord(ledgerOwner, path, record); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := atomicfile.Write(path, data, 0o600); err != nil {
		return "", err
	}
	if missing {
		return "created", nil
	}
	return "updated", nil
}

// settings is a JSON settings file under edit.
type settings struct {
	*jsonedit.Document
	made *scaffold
}

func editJSON(l Ledger, path string, edit func(settings) error) (memory.FileChange, error) {
	return editFile(l, path, func(old []byte, made *scaffold) ([]byte, error) {
		doc, err := jsonedit.Parse(old)
		if err != nil {
			return nil, fmt.Errorf("it is not valid JSON (%w); correct it and try again", err)
		}
		if blank := string(old); len(bytes.TrimSpace(bom.Trim(old))) == 0 {
			made.Blank = &blank
		}
		before := doc.Get()
		if err := edit(settings{doc, made}); err != nil {
			return old, err
		}
		if bytes.Equal(doc.Get(), before) {
			return old, nil
		}
		var kept [][]string
		for _, path := range slices.Backward(made.Paths) {
			if inner := string(doc.Get(path...)); inner == "{}" || inner == "[]" {
				doc.Delete(path...)
			} else if inner != "" {
				kept = slices.Insert(kept, 0, path)
			}
		}
		made.Paths = kept
		if made.Blank != nil && string(doc.Get()) == "{}" {
			return []byte(*made.Blank), nil
		}
		return doc.Bytes(), nil
	})
}

// readJSON reads a settings file for a question. One that is missing or broken counts as empty.
func readJSON(path string) settings {
	data, _ := os.ReadFile(path)
	doc, err := jsonedit.Parse(data)
	if err != nil {
		doc, _ = jsonedit.Parse(nil)
	}
	return settings{Document: doc}
}

// willMake notes the containers on a path that do not exist yet.
func (s settings) willMake(path []string) {
	for n := 1; n <= len(path); n++ {
		if s.Get(path[:n]...) == nil {
			s.made.Paths = append(s.made.Paths, path[:n])
		}
	}
}

func (s settings) append(value any, path ...string) error {
	s.willMake(path)
	return s.Append(path, encode(value))
}

func (s settings) set(value any, path ...string) error {
	var old any
	if json.Unmarshal(s.Get(path...), &old) == nil && bytes.Equal(encode(old), encode(value)) {
		return nil
	}
	s.willMake(path[:len(path)-1])
	return s.Set(path, encode(value))
}

// decode reads the value at a path as far as it has the expected shape.
func decode[T any](s settings, path ...string) T {
	var value T
	_ = json.Unmarshal(s.Get(path...), &value)
	return value
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

// removed words the result of taking our entries out.
func removed(change memory.FileChange, err error) (memory.FileChange, error) {
	if change.Action == "updated" {
		change.Action = "restored"
	}
	return change, err
}
