package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/text/plain"
	"membridge/engine/text/search"
)

const (
	defaultResults = 10
	maxResults     = 1000
	maxQueryBytes  = 16 << 10
	// spellingEntries is how many of the newest entries are searched for a close spelling.
	spellingEntries = 10_000
)

// searchWords ranks by the text index. If nothing matches it tries the words as beginnings, then close spellings.
func searchWords(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
) (results memory.SearchResults, err error) {
	results.Results = []memory.SearchResult{}
	parsed := search.Parse(query.Text)
	if parsed.IsEmpty() {
		return results, nil
	}
	for _, match := range []string{parsed.Match(), parsed.PrefixMatch()} {
		if match != "" && len(results.Results) == 0 {
			results.Results, err = searchFor(ctx, env, r, query, filter, parsed, match)
			if err != nil {
				return results, err
			}
		}
	}
	speller := search.NewSpeller(query.Text)
	if len(results.Results) > 0 || !speller.HasWords() {
		return results, nil
	}
	if err := env.Store(ctx).EachText(filter, spellingEntries, speller.Learn); err != nil {
		return results, err
	}
	found, err := env.Store(ctx).Notes(store.NoteFilter{Project: filter.Project, Status: memory.Active}, spellingEntries)
	for _, note := range present.NewView(ctx, env, r).Notes(found) {
		speller.Learn(notes.Passage(note))
	}
	if corrected := speller.Corrected(); corrected != "" {
		parsed = search.Parse(corrected)
		results.Results, err = searchFor(ctx, env, r, query, filter, parsed, parsed.Match())
		if len(results.Results) > 0 {
			results.Corrected = corrected
		}
	}
	return results, err
}

func searchFor(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
	parsed search.Query,
	match string,
) ([]memory.SearchResult, error) {
	closely := match
	if match == parsed.Match() {
		closely = parsed.CloseMatch()
	}
	var hits []store.Hit
	var err error
	if !onlyNotes(query) {
		if hits, err = env.Store(ctx).Search(match, closely, filter, query.Limit); err != nil {
			return nil, err
		}
		hits = withoutWeak(hits, parsed)
	}
	found, err := searchNotes(ctx, env, r, query, filter, closely)
	results := []memory.SearchResult{}
	view := present.NewView(ctx, env, r)
	// The two indexes' scores cannot be compared, so a note goes before any session that holds no more of the query.
	for len(results) < query.Limit && len(hits)+len(found) > 0 {
		if len(found) > 0 && (len(hits) == 0 || covers(parsed, notes.Passage(found[0])) >= covers(parsed, hits[0].Passage)) {
			results = append(results, noteResult(ctx, view, env, found[0], parsed))
			found = found[1:]
		} else {
			results = append(results, sessionResult(view, hits[0], parsed))
			hits = hits[1:]
		}
	}
	return results, err
}

func covers(parsed search.Query, text string) int {
	found, _ := parsed.Coverage(text)
	return found
}

func onlyNotes(query memory.SearchQuery) bool {
	return query.Kind != "" || query.Tag != "" || query.Source != ""
}

func noteFilter(env *state.Env, query memory.SearchQuery, filter store.Filter) (store.NoteFilter, error) {
	wanted, err := notes.AsUser(env).
		Filter(context.Background(), memory.NoteQuery{Kind: query.Kind, Tag: query.Tag, Source: cmp.Or(query.Source, query.Tool)})
	wanted.Project = filter.Project
	return wanted, err
}

// leavesOut applies the rest of a query's filters to a note.
func leavesOut(db *store.Store, query memory.SearchQuery, n memory.Note) bool {
	return query.Branch != "" || !notes.IsCurrent(n) || n.CreatedAt.Before(query.Since) ||
		!query.Until.IsZero() && !n.CreatedAt.Before(query.Until) ||
		query.Person != "" && !strings.EqualFold(cmp.Or(n.From, state.Me(db)), query.Person)
}

func searchNotes(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
	match string,
) ([]memory.Note, error) {
	wanted, err := noteFilter(env, query, filter)
	if err != nil {
		return nil, err
	}
	stored, err := env.Store(ctx).SearchNotes(match, wanted, 2*query.Limit)
	return slices.DeleteFunc(
		present.NewView(ctx, env, r).Notes(stored),
		func(n memory.Note) bool { return leavesOut(env.Store(ctx), query, n) },
	), err
}

func noteResult(
	ctx context.Context,
	v present.View,
	env *state.Env,
	note memory.Note,
	parsed search.Query,
) memory.SearchResult {
	p, _ := env.Store(ctx).Project(note.ProjectID) // a note that holds everywhere has none
	result := memory.SearchResult{Kind: "note", Note: &note.ID, Project: p.Path, ProjectID: p.ID, ProjectName: p.Name,
		Tool: note.Source.Tool, Author: cmp.Or(note.From, v.Me), TS: note.UpdatedAt, Stale: note.Stale != "", ByAgent: note.ByAgent()}
	result.Snippet, result.Parts = parsed.Snippet(notes.Passage(note))
	return result
}

func sessionResult(v present.View, hit store.Hit, parsed search.Query) memory.SearchResult {
	v.Entry(&hit.Entry.Entry)
	v.Clean(&hit.Passage)
	result := memory.SearchResult{Kind: "session", Session: &hit.Session, Entry: &hit.ID, Project: hit.Project,
		ProjectID: hit.ProjectID, ProjectName: hit.ProjectName, Tool: hit.Tool, Author: hit.Author, TS: hit.TS,
		Ask: plain.Shorten(plain.Line(hit.Ask), 300), Did: hit.Did}
	result.Snippet, result.Parts = parsed.Snippet(hit.Passage)
	return result
}

// Search ranks whole sessions, and notes, for any text: by its words, by its meaning, or by both.
// When the embeddings server fails, it goes by words and says so.
func Search(ctx context.Context, env *state.Env, embed Embedder, query memory.SearchQuery) (memory.SearchResults, error) {
	none := memory.SearchResults{Results: []memory.SearchResult{}}
	if len(query.Text) > maxQueryBytes || query.Limit < 0 || query.Limit > maxResults {
		return none, state.Invalid("a search takes up to %d KB of text, and a limit of 1 to %d", maxQueryBytes>>10, maxResults)
	}
	query.Limit = cmp.Or(query.Limit, defaultResults)
	r, filter, err := projects.ScopedFilter(ctx, env, query.Filter)
	if err != nil {
		return none, err
	}
	if err := state.OneOf("mode", &query.Mode, "text", "semantic", "hybrid"); err != nil {
		return none, err
	}
	filter.Branch = query.Branch
	found, err := rank(ctx, env, embed, r, query, filter)
	if err != nil {
		return none, err
	}
	return found, answer(ctx, env, r, found.Results)
}

func rank(
	ctx context.Context,
	env *state.Env,
	embed Embedder,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
) (memory.SearchResults, error) {
	switch {
	case query.Mode == "semantic" && !r.Embeds():
		return memory.SearchResults{}, ErrNoEmbeddings
	case query.Mode == "text" || query.Mode == "" && !r.Embeds() || strings.TrimSpace(query.Text) == "":
		return searchWords(ctx, env, r, query, filter)
	}
	deep := query
	if query.Mode != "semantic" {
		deep.Limit = max(query.Limit, fusionDepth)
	}
	byMeaning, err := searchMeaning(ctx, env, embed, r, deep, filter)
	if errors.Is(err, memory.ErrInvalid) {
		found, wordsErr := searchWords(ctx, env, r, query, filter)
		found.Notice = "Searched by words only: " + err.Error() + "."
		return found, wordsErr
	}
	if err != nil {
		return memory.SearchResults{Results: byMeaning}, err
	}
	if query.Mode == "semantic" {
		return memory.SearchResults{Results: byMeaning}, nil
	}
	byWords, err := searchWords(ctx, env, r, deep, filter)
	if byWords.Corrected != "" {
		byWords.Results = nil // what was typed has a meaning, so a guess at its spelling is not needed
	}
	if len(byMeaning) == 0 {
		return searchWords(ctx, env, r, query, filter)
	}
	fused := fuse(byWords.Results, byMeaning)
	return memory.SearchResults{Results: fused[:min(len(fused), query.Limit)]}, err
}
