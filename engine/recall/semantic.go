package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/text/plain"
	"membridge/engine/text/search"
)

// maxEmbedded, in characters, fits the 512 tokens of the smallest common models.
const MaxEmbedded = 1200

var ErrNoEmbeddings = state.Invalid(
	"semantic search needs an embeddings server, such as Ollama: run `membridge config set models.embeddings.url http://localhost:11434/v1` " +
		"and `membridge config set models.embeddings.model nomic-embed-text`, or use Settings",
)

const (
	queryPatience = 5 * time.Second
	// fusionDepth is how much of each ranking is fused, and fusionK the usual constant of reciprocal rank fusion.
	fusionDepth = 30
	fusionK     = 60
)

func resultKey(r memory.SearchResult) string {
	if r.Note != nil {
		return *r.Note
	}
	return r.Tool + " " + *r.Session
}

// fuse merges rankings by reciprocal rank. A result in several keeps its form in the first.
func fuse(rankings ...[]memory.SearchResult) (fused []memory.SearchResult) {
	scores := map[string]float64{}
	for _, ranking := range rankings {
		for rank, result := range ranking {
			if scores[resultKey(result)] == 0 {
				fused = append(fused, result)
			}
			scores[resultKey(result)] += 1 / float64(fusionK+rank+1)
		}
	}
	slices.SortStableFunc(
		fused,
		func(a, b memory.SearchResult) int { return cmp.Compare(scores[resultKey(b)], scores[resultKey(a)]) },
	)
	return fused
}

// Embedder turns texts into packed vectors.
type Embedder func(ctx context.Context, r *state.Rules, texts []string) ([][]byte, error)

func searchMeaning(
	ctx context.Context,
	env *state.Env,
	embed Embedder,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
) ([]memory.SearchResult, error) {
	unbuilt := state.Invalid("the semantic index is not built yet; the daemon builds it, or run `membridge models index`")
	if !r.Embeds() {
		return nil, ErrNoEmbeddings
	}
	current, err := env.Store(ctx).IsEmbeddedWith(r.Embedder())
	if err != nil {
		return nil, err
	}
	if !current || !env.Store(ctx).HasVectors() {
		return nil, unbuilt
	}
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	asked, err := embed(ctx, r, []string{plain.Shorten(r.Redactor.String(query.Text), MaxEmbedded)})
	if err != nil {
		return nil, err
	}
	neighbours, err := env.Store(ctx).Neighbours(asked[0])
	if errors.Is(err, store.ErrOtherDimensions) {
		return nil, errors.Join(
			unbuilt,
			env.Store(ctx).Write(func(tx *store.Tx) error { return tx.ResetVectors(r.Embedder()) }),
		)
	}
	// Filters and repeats of one session thin the best out, so ever more of them are looked at.
	results := []memory.SearchResult{}
	listed := map[string]bool{}
	for take := 2 * query.Limit; err == nil && len(results) < query.Limit && len(neighbours) > 0; take *= 4 {
		var best []store.Neighbour
		var found map[store.Item]func() memory.SearchResult
		best, neighbours = takeBest(neighbours, take)
		found, err = resultsAmong(ctx, env, r, query, filter, best)
		for _, neighbour := range best {
			if present := found[neighbour.Item]; present != nil && len(results) < query.Limit {
				if result := present(); !listed[resultKey(result)] {
					results = append(results, result)
					listed[resultKey(result)] = true
				}
			}
		}
	}
	return results, err
}

// takeBest moves the best few to the front, in order, without sorting the rest.
func takeBest(all []store.Neighbour, count int) (best, rest []store.Neighbour) {
	count = min(count, len(all))
	better := func(a, b store.Neighbour) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Item, a.Item))
	}
	best, rest = all[:count], all[count:]
	slices.SortFunc(best, better)
	for i, other := range rest {
		if worst := best[count-1]; other.Score > worst.Score {
			at, _ := slices.BinarySearchFunc(best, other, better)
			copy(best[at+1:], best[at:])
			best[at], rest[i] = other, worst
		}
	}
	return best, rest
}

// resultsAmong gives a way to present each neighbour that passes the query's filters.
func resultsAmong(
	ctx context.Context,
	env *state.Env,
	r *state.Rules,
	query memory.SearchQuery,
	filter store.Filter,
	neighbours []store.Neighbour,
) (map[store.Item]func() memory.SearchResult, error) {
	found := map[store.Item]func() memory.SearchResult{}
	view := present.NewView(ctx, env, r)
	parsed := search.Parse(query.Text)
	if !onlyNotes(query) {
		hits, err := env.Store(ctx).HitsAmong(neighbours, filter)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			found[hit.Item()] = func() memory.SearchResult { return sessionResult(view, hit, parsed) }
		}
	}
	wanted, err := noteFilter(env, query, filter)
	if err != nil {
		return nil, err
	}
	stored, err := env.Store(ctx).NotesAmong(neighbours, wanted)
	stored = slices.DeleteFunc(stored, func(note store.Note) bool { return projects.Withholds(env, note) })
	for i, note := range view.Notes(stored) {
		if !leavesOut(env.Store(ctx), query, note) {
			found[stored[i].Item()] = func() memory.SearchResult { return noteResult(ctx, view, env, note, parsed) }
		}
	}
	return found, err
}
