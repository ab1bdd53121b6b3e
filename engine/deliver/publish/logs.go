package publish

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"membridge/engine/store/projectdir"
)

// ignoreMemory follows the usual rules in .membridge/.gitignore when commitMemory is set.
const ignoreMemory = "!memory.md\n!memory.json\n!project-context.md\n"

var errVisible = errors.New("git would commit it")

// derived are the files in .membridge/ that are made from the store, by this release or an earlier one.
func derived() []string { return []string{"brief.md", "memory.md", "memory.json", "plan.json"} }

// writeLogs writes the request's files in .membridge/, and deletes the other derived ones.
func (r *run) writeLogs(req contents) {
	stale := derived()
	if r.removing {
		stale = append(stale, "summaries.jsonl") // an earlier release's, which no sync has moved into the store yet
	}
	for _, name := range stale {
		if req.Files[name] == nil && !r.tracks(path.Join(projectdir.OwnDir, name)) {
			r.deleteOwn(name, projectdir.Deleted)
		}
	}
	if len(req.Files) == 0 {
		r.tidyOwn()
		// What is left there, such as project-context.md, still follows commitMemory.
		if _, gone := r.folder.Root.Lstat(projectdir.OwnIgnore); gone != nil || req.Brief == "" || !r.folder.IsDirect(projectdir.OwnDir) {
			return
		}
	}
	rules := projectdir.IgnoreAll
	if req.CommitMemory {
		rules += ignoreMemory
	}
	if err := r.putIgnore(rules); err != nil {
		r.fail(projectdir.OwnDir, err)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(req.Files)) {
		full := path.Join(projectdir.OwnDir, name)
		if r.tracks(full) && !req.CommitMemory {
			r.fail(full, errVisible)
			continue
		}
		done, err := r.folder.PutOwn(name, req.Files[name])
		r.note(done)
		r.fail(full, err)
	}
}

// putIgnore writes .membridge/.gitignore, unless the user has edited or committed it.
func (r *run) putIgnore(rules string) error {
	if !r.folder.IsDirect(projectdir.OwnDir) {
		return projectdir.ErrLink
	}
	done, err := r.folder.Edit(projectdir.OwnIgnore, 0o644, func(text string, exists bool) (string, bool, error) {
		if exists && (!isOurIgnore(text) || r.tracks(projectdir.OwnIgnore)) {
			return text, true, nil
		}
		return rules, true, nil
	})
	r.note(done)
	return err
}

func isOurIgnore(text string) bool {
	return text == projectdir.IgnoreAll || text == projectdir.IgnoreAll+ignoreMemory
}

func (r *run) deleteOwn(name string, how projectdir.Change) {
	full := path.Join(projectdir.OwnDir, name)
	if !r.folder.IsDirect(full) {
		return
	}
	done, err := r.folder.Edit(full, 0, how)
	r.note(done)
	r.fail(full, err)
}

// tidyOwn deletes .membridge/ unless it still has something to hide.
func (r *run) tidyOwn() {
	entries, _ := fs.ReadDir(r.folder.Root.FS(), projectdir.OwnDir)
	needed := r.tracks(projectdir.OwnIgnore)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasSuffix(name, projectdir.TempSuffix) {
			r.deleteOwn(name, projectdir.Deleted)
		} else if name != ".gitignore" && name != "team.json" && !slices.Contains(derived(), name) {
			needed = needed || !r.tracks(path.Join(projectdir.OwnDir, name))
		}
	}
	if len(entries) > 0 && !needed {
		r.deleteOwn(".gitignore", func(text string, exists bool) (string, bool, error) {
			return text, exists && !isOurIgnore(text), nil
		})
		r.folder.Prune(projectdir.OwnDir)
	}
}

// isUsersFile reports whether a project file holds more than our block.
func isUsersFile(checkout, name string) bool {
	f, err := projectdir.Open(checkout, true)
	if err != nil {
		return false
	}
	defer f.Close()
	text, info, err := f.Read(name)
	return err == nil && info != nil && (text == "" || !holdsOnlyBlock(text))
}
