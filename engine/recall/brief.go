package recall

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"membridge/engine/capture/tasks"
	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

const (
	// briefDepth is how many of the latest tasks the brief chooses from, at the usual budget.
	briefDepth = 40
	// folderNews is how far behind the project's latest work that of the reader's folder is looked for.
	folderNews = 30 * 24 * time.Hour
	// ownPercent is the share of a brief that this branch's task may take from the others.
	ownPercent     = 55
	digestTokens   = 1500
	maxBriefTokens = 100_000
)

// BriefOptions say whose brief is wanted.
type BriefOptions struct {
	// Project is a path, name or id; the current folder's when empty. A path also says which worktree and folder.
	Project string
	// For is a tool, which then sees other tools' work before its own.
	For string
	// Budget is in tokens; the briefTokens setting when 0.
	Budget int
}

// Brief renders what an agent starting in a project should know. With nothing to say, its text is empty.
func Brief(ctx context.Context, env *state.Env, options BriefOptions) (memory.Brief, error) {
	if options.Budget < 0 || options.Budget > maxBriefTokens {
		return memory.Brief{}, state.Invalid("the budget must be between 1 and %d tokens", maxBriefTokens)
	}
	r, p, dir, err := projects.FindWithRules(ctx, env, options.Project)
	if errors.Is(err, projects.ErrNoProjectThere) {
		if text, err := parentsBrief(ctx, env, r, options.Project, cmp.Or(options.Budget, r.BriefTokens)); text != "" {
			return memory.Brief{Text: text, Tokens: memory.EstimateTokens(text)}, err
		}
	}
	if err != nil {
		return memory.Brief{}, err
	}
	tasks.Refresh(ctx, env, r, p.ID)
	reader := NewReader(r, dir, options.For).At(projects.FolderMeant(options.Project, dir))
	rendered, err := RenderBrief(ctx, env, r, p, reader, cmp.Or(options.Budget, r.BriefTokens))
	return memory.Brief{Text: rendered.Text, Tokens: memory.EstimateTokens(rendered.Text)}, err
}

// Digest is a longer brief, for pasting into a chat.
func Digest(ctx context.Context, env *state.Env, ref string) (memory.Brief, error) {
	return Brief(ctx, env, BriefOptions{Project: ref, Budget: digestTokens})
}

// Rendered is a text for an agent.
type Rendered struct {
	Text string
	// Told lists the tasks and notes in it.
	Told []brief.Item
	// Due is when time alone will change it, or zero.
	Due time.Time
}

// RenderBrief writes a project's brief for one reader.
func RenderBrief(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	p store.Project,
	reader brief.Reader,
	budget int,
) (Rendered, error) {
	// maxPrompts and maxFiles go with briefTokens, so a larger budget raises them in step.
	scale := max(1, budget/r.BriefTokens)
	shown, err := briefTasks(ctx, env, r, p.ID, reader, max(briefDepth, 2*r.MaxPrompts*scale))
	if err != nil {
		return Rendered{}, err
	}
	total, err := env.Store(ctx).CountTasks(p.ID)
	if err != nil {
		return Rendered{}, err
	}
	board := brief.NewBoard(reader, shown)
	commands, err := worksHere(ctx, env, r, p, reader)
	if err != nil {
		return Rendered{}, err
	}
	works := reader.WorksHere(commands, budget)
	kept, keptDue, err := loadSaved(ctx, env, r, p.ID, reader, budget)
	if err != nil {
		return Rendered{}, err
	}
	w := brief.NewWriter(brief.Title, works+kept.pointer()+brief.Footer(total), budget)
	w.Known = reader.Knows
	// It goes first, since an item with no heading would seem to belong to the one above.
	if err := writeRoadmap(ctx, env, w, r, p.ID); err != nil {
		return Rendered{}, err
	}
	w.Within(ownPercent, func() { board.WriteOwn(w, r.MaxFiles*scale) })
	notesShare, savedShare := notesPercent, savedPercent
	if !board.HasOthers() {
		notesShare, savedShare = 100, 100
	}
	due, err := writeNotes(ctx, env, w, r, p.ID, reader, notesShare)
	if err != nil {
		return Rendered{}, err
	}
	w.Within(notesShare, func() { err = writeParentRules(ctx, env, w, r, reader) })
	if err != nil {
		return Rendered{}, err
	}
	w.Within(savedShare, func() { kept = kept.write(w) })
	w.Within(submodulePercent, func() { err = writeSubmoduleWork(ctx, env, w, r, reader) })
	board.WriteOthers(w, r.MaxPrompts*scale)
	w.SetFooter(works + kept.pointer() + brief.Footer(total-board.Written))
	text := w.String()
	if text == "" && len(kept) > 0 {
		text = brief.Title + "\n" + kept.pointer()
	}
	return Rendered{Text: text, Told: w.Told, Due: state.Earlier(state.Earlier(due, keptDue), board.Due)}, err
}

// notesPercent is the share of a brief that notes may take from recent work.
const notesPercent = 45

// writeNotes adds a project's rules and open questions to a brief, and returns when one will expire.
func writeNotes(
	ctx context.Context,
	env *state.Env,
	w *brief.Writer,
	r *state.Rules,
	project string,
	reader brief.Reader,
	percent int,
) (due time.Time, err error) {
	w.Within(percent, func() {
		for _, kind := range brief.StandingKinds {
			var stored []store.Note
			if stored, err = env.Store(ctx).NotesInForce(project, kind, brief.PerKind); err != nil {
				return
			}
			shown := present.NewView(ctx, env, r).Notes(stored)
			for _, note := range shown {
				if reader.Committable && note.Visibility == memory.Confidential {
					continue
				}
				w.AddItem(brief.NoteItem(note), brief.KindHeadings[kind]+":", brief.NoteLine(note))
			}
			due = state.Earlier(due, expiry(shown))
		}
	})
	return due, err
}

// expiry is when the first of some notes will leave the brief by itself.
func expiry(shown []memory.Note) (first time.Time) {
	for _, note := range shown {
		if note.ExpiresAt != nil {
			first = state.Earlier(first, *note.ExpiresAt)
		}
	}
	return first
}

// briefTasks returns a project's latest tasks, and any of this branch or folder or that wait, which a busy day has pushed beyond them.
func briefTasks(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	project string,
	reader brief.Reader,
	depth int,
) ([]memory.Task, error) {
	db := env.Store(ctx)
	inProject := store.Filter{Project: project}
	found, more, err := db.Tasks(store.TaskFilter{Filter: inProject}, "", depth)
	if err != nil {
		return nil, err
	}
	var further []store.TaskFilter
	if more != nil {
		lately := store.Filter{Project: project, Since: time.Now().Add(-memory.UnfinishedFor)}
		further = append(further, store.TaskFilter{Filter: lately, Statuses: []memory.TaskStatus{memory.TaskStopped}})
	}
	if more != nil && reader.Branch != "" {
		further = append(further, store.TaskFilter{Filter: inProject, Branch: reader.Branch})
	}
	for folder := reader.Folder; more != nil && folder != "" && folder != "."; folder = path.Dir(folder) {
		lately := store.Filter{Project: project, Since: found[0].ActiveAt.Add(-folderNews)}
		open := []memory.TaskStatus{memory.TaskOpen}
		further = append(further, store.TaskFilter{Filter: lately, Folder: folder, Statuses: open})
		further = append(further, store.TaskFilter{Filter: lately, Folder: folder})
	}
	for _, filter := range further {
		older, _, err := db.Tasks(filter, *more, 3)
		if err != nil {
			return nil, err
		}
		for _, task := range older {
			if !slices.ContainsFunc(found, func(t store.Task) bool { return t.PK == task.PK }) {
				found = append(found, task)
			}
		}
	}
	view := present.NewView(ctx, env, r)
	shown := make([]memory.Task, len(found))
	for i, task := range found {
		shown[i] = view.Task(task)
	}
	return shown, nil
}
