package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"membridge/engine/agents"
	"membridge/engine/agents/spec"
	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

const (
	maxMemoryFile = 64 << 10
	// memoryBytes is how much of a long file its note takes.
	memoryBytes = 1500
)

// OwnMemory reads what agents have saved for themselves as notes, and follows the files' edits and removal.
func OwnMemory(ctx context.Context, env *state.Env, r *state.Rules) error {
	for _, tool := range agents.All() {
		if tool.Memory.Read == nil || !r.Adapters.Enabled(tool.ID) {
			continue
		}
		for _, profile := range env.Profiles(tool) {
			if !profile.Present(env.Home()) {
				continue
			}
			m := memoryReader{env: env, rules: r, tool: profile, book: notes.AsUser(env).AsAgent(tool.ID, "")}
			if err := m.readProfile(ctx); err != nil {
				return fmt.Errorf("reading %s's own memory: %w", tool.Name, err)
			}
		}
	}
	return nil
}

// memoryReader reads one profile's memory.
type memoryReader struct {
	env   *state.Env
	rules *state.Rules
	tool  agents.Tool
	book  notes.Book
	// profile is the hash of the tool's folder. Its files are known from earlier readings, and seen in this one.
	profile string
	known   map[string]store.MemoryFile
	seen    []string
	pauses  []store.Pause
	// standing and revision describe what decides whether a file can be placed.
	standing string
	revision int64
}

func (m *memoryReader) readProfile(ctx context.Context) error {
	db := m.env.Store(ctx)
	dir := m.tool.Home.Resolve(m.env.Home())
	m.profile = store.ID(dir)
	known, err := db.MemoryFiles(m.profile)
	if err != nil {
		return err
	}
	m.known = map[string]store.MemoryFile{}
	for _, file := range known {
		m.known[file.ID] = file
	}
	if m.pauses, err = db.Pauses(); err != nil {
		return err
	}
	checkouts, err := projects.CheckoutPaths(db)
	if err != nil {
		return err
	}
	if m.revision, err = db.BriefRevision(); err != nil {
		return err
	}
	m.standing = fmt.Sprint(checkouts, m.pauses, m.env.Now().YearDay())
	var changed []changedMemory
	for _, folder := range m.tool.Memory.Folders(m.env.Home(), dir, checkouts) {
		found, err := m.changedIn(ctx, folder)
		if err != nil {
			return err
		}
		changed = append(changed, found...)
	}
	// Removals go first, so that a renamed file keeps its note.
	for _, gone := range m.known {
		if gone.Stamp != "" && !slices.Contains(m.seen, gone.ID) {
			gone.Stamp = ""
			changed = slices.Insert(changed, 0, changedMemory{file: gone})
		}
	}
	for _, one := range changed {
		if err := m.book.Write(ctx, func(g *notes.Gate) error { return g.FollowMemory(one.file, one.draft) }); err != nil {
			return err
		}
	}
	return nil
}

// changedMemory is a file with the note that it now makes, if any.
type changedMemory struct {
	file  store.MemoryFile
	draft *store.Note
}

func (m *memoryReader) changedIn(ctx context.Context, folder spec.MemoryFolder) (changed []changedMemory, err error) {
	files, err := transcript.Glob([]string{folder.Path}, "*.md")
	if err != nil {
		return nil, err
	}
	owners := sync.OnceValues(func() ([]string, error) { return m.ownersOf(ctx, folder) })
	for _, file := range files {
		id := store.ID(m.profile, file.Path)
		if slices.Contains(m.seen, id) {
			continue // a setting names a folder that is listed already
		}
		m.seen = append(m.seen, id)
		row := m.known[id]
		stamp := store.ID(fmt.Sprint(file.Size, file.ModTime.UnixNano(), m.rules.Notes.Mode))
		if row.Stamp == stamp || row.Stamp == stamp+m.retryKey(file) {
			continue
		}
		row.ID = id
		row.Profile = m.profile
		row.Stamp = stamp
		one := changedMemory{file: row}
		if err := m.read(ctx, &one, file, owners); err != nil {
			return nil, err
		}
		changed = append(changed, one)
	}
	return changed, nil
}

// retryKey changes when a file that could not be taken in is worth another look. A new one may be ahead of its turn.
func (m *memoryReader) retryKey(file transcript.File) string {
	if m.env.Now().Sub(file.ModTime) < time.Hour {
		return store.ID(m.standing, fmt.Sprint(m.revision))
	}
	return store.ID(m.standing)
}

// read drafts a file's note, if it may have one now.
func (m *memoryReader) read(ctx context.Context, one *changedMemory, file transcript.File, owners func() ([]string, error)) error {
	if file.Size > maxMemoryFile || one.file.KeptOut {
		return nil
	}
	data, err := os.ReadFile(file.Path)
	if err != nil {
		return err
	}
	text := firstParagraphs(m.tool.Memory.Read(string(data)))
	if text == "" {
		return nil
	}
	candidates, err := owners()
	if err != nil {
		return err
	}
	writer, err := m.writerOf(ctx, one.file, file.ModTime, candidates)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(m.pauses, func(p store.Pause) bool { return covers(p, writer.Project, file.ModTime) }) {
		one.file.KeptOut = true
		return nil
	}
	allowed, err := m.mayKeep(ctx, writer.Project, text)
	if err != nil {
		return err
	}
	if !allowed {
		one.file.Stamp += m.retryKey(file)
		return nil
	}
	draft := m.book.NewNote(memory.NoteInput{Kind: memory.Fact, Text: text})
	// The same words keep their id under any file name, so a note that was forgotten stays so.
	draft.ID = store.ID("memory", filepath.Dir(file.Path), text)
	draft.ProjectID = writer.Project
	draft.SummaryOf = writer.ID
	draft.Source.Session = writer.ID
	draft.Source.TS = file.ModTime.UTC().Truncate(time.Millisecond)
	draft.Source.Memory = m.rules.Redactor.String(filepath.Base(file.Path))
	one.draft = &draft
	return nil
}

// firstParagraphs cuts only between paragraphs, so that the gate never sees half a secret.
func firstParagraphs(text string) string {
	paragraphs := strings.Split(text, "\n\n")
	kept := paragraphs[0]
	for _, next := range paragraphs[1:] {
		if len(kept)+len(next) > memoryBytes {
			break
		}
		kept += "\n\n" + next
	}
	return kept
}

func covers(p store.Pause, project string, written time.Time) bool {
	began := !written.Add(state.FileClockLag).Before(p.Since)
	return (p.Project == "" || p.Project == project) && began && (p.Until.IsZero() || written.Before(p.Until))
}

// ownersOf lists the projects whose sessions save in a folder, with "" for work that is in none.
func (m *memoryReader) ownersOf(ctx context.Context, folder spec.MemoryFolder) (owners []string, err error) {
	if folder.Users == nil {
		return nil, nil
	}
	for _, dir := range folder.Users() {
		p, _, err := projectAround(ctx, m.env, dir)
		if err != nil && !errors.Is(err, memory.ErrNotFound) && !errors.Is(err, projects.ErrNoProjectThere) {
			return nil, err
		}
		if !slices.Contains(owners, p.ID) {
			owners = append(owners, p.ID)
		}
	}
	return owners, nil
}

// writerOf finds a file's project, and its session if that is known. In a folder that several projects share,
// it goes by who was at work when the file was written. The project is "" if that does not tell.
func (m *memoryReader) writerOf(ctx context.Context, file store.MemoryFile, written time.Time, owners []string) (store.Session, error) {
	db := m.env.Store(ctx)
	atWork, err := db.SessionsAtWork(m.tool.ID, written)
	if err != nil {
		return store.Session{}, err
	}
	if len(owners) > 0 {
		atWork = slices.DeleteFunc(atWork, func(s store.Session) bool { return !slices.Contains(owners, s.Project) })
	}
	if len(atWork) == 1 {
		return atWork[0], nil
	}
	if len(owners) == 1 {
		return store.Session{Project: owners[0]}, nil
	}
	if len(atWork) > 0 && !slices.ContainsFunc(atWork, func(s store.Session) bool { return s.Project != atWork[0].Project }) {
		return store.Session{Project: atWork[0].Project}, nil
	}
	earlier, _, err := db.Note(file.Note)
	return store.Session{Project: earlier.ProjectID}, err
}

func (m *memoryReader) mayKeep(ctx context.Context, project, text string) (bool, error) {
	if project == "" {
		return false, nil
	}
	p, err := m.env.Store(ctx).Project(project)
	if err != nil {
		return false, err
	}
	if projects.IsPaused(m.rules, p, projects.MainCheckout(p)) {
		return false, nil
	}
	err = notes.CheckMentions(m.env.Store(ctx).Queries, project, text)
	if errors.Is(err, memory.ErrInvalid) {
		return false, nil
	}
	return err == nil, err
}
