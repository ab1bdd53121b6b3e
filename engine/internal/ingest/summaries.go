package ingest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"membridge/engine/internal/core"
	"membridge/engine/internal/git"
	"membridge/engine/internal/inject"
	"membridge/engine/internal/notebook"
	"membridge/engine/internal/project"
	"membridge/engine/internal/projects"
	"membridge/engine/internal/store"
	"membridge/engine/internal/summary"
	"membridge/engine/internal/transcript"
	"membridge/engine/memory"
)

// AddSummary appends an agent's session summary, redacted, to the .membridge/summaries.jsonl of dir's checkout.
// It opens no store and writes nothing else, so it works inside an agent's sandbox.
func AddSummary(options core.Options, dir string, input io.Reader) (memory.Checkpoint, error) {
	text, err := io.ReadAll(io.LimitReader(input, 2*summary.MaxBytes))
	if err != nil {
		return memory.Checkpoint{}, err
	}
	c, err := summary.Parse(string(text))
	if err != nil {
		return c, core.Invalid("nothing was saved: %v", err)
	}
	r, _, err := options.LoadRules()
	if err != nil {
		return c, err
	}
	folder, err := projects.InspectPath(dir)
	if err != nil {
		return c, err
	}
	if projects.PausedBy(r, folder.Dir, folder.Main) != "" {
		return c, core.Invalid("nothing was saved: MemBridge is paused in this project")
	}
	c = store.RedactCheckpoint(r.Redactor, c)
	if c.TS.IsZero() || c.TS.After(time.Now()) {
		c.TS = time.Now().UTC().Truncate(time.Millisecond)
	}
	line, err := json.Marshal(c)
	if err != nil {
		return c, err
	}
	return c, inject.AppendOwn(folder.WithOwnFolder(), summary.File, line)
}

// summaryLine is a line of summaries.jsonl.
type summaryLine struct {
	memory.Checkpoint
	raw, id string
}

// readSummaries returns every line of a checkout's file. One that is no summary has no id.
func readSummaries(checkout string, modified time.Time) ([]summaryLine, error) {
	data, err := inject.ReadOwn(checkout, summary.File)
	var lines []summaryLine
	for raw := range strings.Lines(string(data)) {
		line := summaryLine{raw: raw}
		if c, ok := summary.ParseStored(raw); ok {
			line.Checkpoint = c
			line.id = store.ID("checkpoint", c.Session, fmt.Sprint(c.TS.UnixMilli()), c.Did)
			if c.TS.IsZero() || c.TS.After(modified) {
				line.TS = modified.UTC().Truncate(time.Millisecond).Add(core.FileClockLag)
			}
		}
		lines = append(lines, line)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return lines, err
}

// Summaries stores the new lines of each summaries.jsonl in a project's checkouts, or with an empty id in all.
func Summaries(ctx context.Context, env *core.Env, r *core.Rules, projectID string) error {
	db := env.Store(ctx)
	checkouts, err := db.Checkouts(projectID)
	if err != nil {
		return err
	}
	for _, checkout := range checkouts {
		file, ok := transcript.Stat(filepath.Join(checkout.Path, ".membridge", summary.File))
		if !ok {
			continue
		}
		p, err := db.Project(checkout.Project)
		if err != nil {
			return err
		}
		// A line may come before its session is known, so a change on either side means another look.
		key := "summaries:" + store.ID(checkout.Path)
		state := fmt.Sprint(file.Size, file.ModTime.UnixNano(), p.Revision)
		if db.MetaIs(key, state) {
			continue
		}
		lines, _ := readSummaries(checkout.Path, file.ModTime) // an unreadable file is as good as a bad line
		finished, err := storeSummaries(ctx, env, r, p, checkout.Path, lines)
		if err != nil {
			return err
		}
		if !finished {
			continue
		}
		if err := db.PutMeta(key, state); err != nil {
			return err
		}
	}
	return nil
}

func storeSummary(
	ctx context.Context,
	env *core.Env,
	r *core.Rules,
	p store.Project,
	checkout string,
	line summaryLine,
) error {
	db := env.Store(ctx)
	sessions, err := db.Sessions(line.Session)
	if line.Session == "" {
		sessions, err = db.LastActiveSession(p.ID, checkout, line.TS)
	}
	i := slices.IndexFunc(sessions, func(s store.Session) bool { return s.Project == p.ID && s.Author == "" })
	if i < 0 || err != nil {
		return err
	}
	session := sessions[i]
	line.Session = session.ID
	book := notebook.AsUser(env).AsAgent(session.Tool, session.ID)
	drafts := book.DraftSummary(session, checkout, line.Checkpoint)
	return db.Write(func(tx *store.Tx) error {
		withheld, err := tx.CoversWithheldWork(session, line.TS)
		if err != nil {
			return err
		}
		if withheld || p.Paused {
			return tx.WithholdCheckpoint(line.id)
		}
		if err := tx.PutCheckpoint(r.Redactor, line.id, session, line.Checkpoint); err != nil {
			return err
		}
		return book.Gate(r, tx).AdmitValid(drafts)
	})
}

// PurgeSummaries drops from a checkout's file the lines that were forgotten, or that the current rules would redact.
func PurgeSummaries(ctx context.Context, env *core.Env, r *core.Rules, checkout string) error {
	if !project.IsDir(checkout) {
		return nil
	}
	lines, err := readSummaries(checkout, time.Now())
	if err != nil {
		return err
	}
	var kept strings.Builder
	dropped := false
	for _, line := range lines {
		stored, forgotten, err := env.Store(ctx).HasCheckpoint(line.id)
		if err != nil {
			return err
		}
		clean := store.RedactCheckpoint(r.Redactor, line.Checkpoint)
		if forgotten || stored && fmt.Sprint(clean) != fmt.Sprint(line.Checkpoint) {
			dropped = true
		} else {
			kept.WriteString(line.raw)
		}
	}
	if !dropped {
		return nil
	}
	_, err = inject.WriteOwn(nil, checkout, summary.File, []byte(kept.String()))
	return err
}

// storeSummaries reports false if some lines must wait until git can be asked about the file.
func storeSummaries(
	ctx context.Context,
	env *core.Env,
	r *core.Rules,
	p store.Project,
	checkout string,
	lines []summaryLine,
) (bool, error) {
	exposure := sync.OnceValue(func() error {
		return inject.CheckHidden(git.Until(ctx, time.Now().Add(2*git.Patience)), checkout, summary.File)
	})
	finished := true
	for _, line := range lines {
		stored, forgotten, err := env.Store(ctx).HasCheckpoint(line.id)
		switch {
		case err != nil:
			return false, err
		case line.id == "" || stored || forgotten:
		// A line that came with a clone names no session either, and must not speak for one here.
		case line.Session == "" && exposure() != nil:
			finished = finished && inject.IsExposed(exposure())
		default:
			if err := storeSummary(ctx, env, r, p, checkout, line); err != nil {
				return false, err
			}
		}
	}
	return finished, notebook.SketchFiles(ctx, env)
}
