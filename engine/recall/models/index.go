package models

import (
	"context"
	"errors"
	"strings"
	"time"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/recall"
	"membridge/engine/recall/brief"
	"membridge/engine/recall/models/llm"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/store/vector"
	"membridge/engine/text/plain"
)

const (
	embedBatch    = 64
	embedPatience = 2 * time.Minute
)

func (m Service) Embed(ctx context.Context, r *state.Rules, texts []string) ([][]byte, error) {
	server := r.Models.Embeddings
	key, err := m.savedKey("embeddings", server.URL)
	if err != nil {
		return nil, err
	}
	vectors, tokens, err := llm.OpenAI{URL: server.URL, Key: key}.Embed(ctx, server.Model, texts)
	if cost := llm.CostOf(server.Model, r.Models.Prices, max(tokens, 0), 0); cost.USD != nil || !llm.IsLocal(server.URL) {
		err = errors.Join(err, m.spend(ctx, cost))
	}
	packed := make([][]byte, len(vectors))
	for i, values := range vectors {
		packed[i] = vector.Pack(values)
	}
	return packed, explain(r, err)
}

// indexer is one pass over the entries and notes that have no vector.
type indexer struct {
	Service
	rules               *state.Rules
	lastEntry, lastNote int64
}

// Index embeds whatever has no vector yet, and returns how much that was. Each batch is kept, so an
// interrupted run is taken up where it stopped. Progress, which may be nil, counts items.
func (m Service) Index(ctx context.Context, progress func(memory.Progress)) (indexed int, err error) {
	env := m.env
	r, err := env.Rules()
	if err != nil {
		return 0, err
	} else if !r.Embeds() {
		return 0, recall.ErrNoEmbeddings
	}
	err = m.env.WithLock(ctx, "index.lock", func() error {
		reset := func(tx *store.Tx) error { return tx.ResetVectors(r.Embedder()) }
		current, err := env.Store(ctx).IsEmbeddedWith(r.Embedder())
		if err != nil {
			return err
		}
		if !current {
			if err := env.Store(ctx).Write(reset); err != nil {
				return err
			}
		}
		_, waiting, err := env.Store(ctx).CountEmbedded()
		for x := (indexer{Service: m, rules: r}); err == nil && waiting > 0; {
			var done int
			if current, _ := env.Rules(); current == nil || current.Embedder() != r.Embedder() {
				return nil
			}
			done, err = x.step(ctx)
			if done == 0 {
				break
			}
			indexed += done
			if progress != nil {
				progress(memory.Progress{Done: int64(indexed), Total: int64(waiting)})
			}
		}
		if errors.Is(err, store.ErrOtherDimensions) {
			if err := state.Invalid(
				"the server's embeddings have changed length, so the index was emptied; index again to rebuild it",
			); err != nil {
				return err
			}
			return env.Store(ctx).Write(reset)
		}
		return err
	})
	return indexed, err
}

func (x *indexer) step(ctx context.Context) (int, error) {
	items, texts, err := x.nextBatch(ctx)
	if err != nil {
		return 0, err
	}
	if len(items) == 0 {
		return 0, nil
	}
	var sent []string
	var places []int
	size := 0
	for i, text := range texts {
		text = plain.Shorten(x.rules.Redactor.String(text), recall.MaxEmbedded)
		if strings.TrimSpace(text) != "" {
			sent = append(sent, text)
			places = append(places, i)
			size = size + len(text)
		}
	}
	if server := x.rules.Models.Embeddings; len(sent) > 0 {
		most := llm.CostOf(server.Model, x.rules.Models.Prices, int64(size/3), 0)
		if err := x.withinCap(ctx, x.rules, server.URL, most); err != nil {
			return 0, err
		}
		ctx, cancel := context.WithTimeout(ctx, embedPatience)
		defer cancel()
		vectors, err := x.embedEach(ctx, sent)
		if err != nil {
			return 0, err
		}
		for i, place := range places {
			items[place].Vector = vectors[i]
		}
	}
	return len(items), x.env.Store(ctx).WriteUnannounced(func(tx *store.Tx) error { return tx.PutEmbeddings(items) })
}

// embedEach keeps one text that is too long for the model from holding up the index for ever.
func (x *indexer) embedEach(ctx context.Context, texts []string) ([][]byte, error) {
	vectors, err := x.Embed(ctx, x.rules, texts)
	if failed := new(llm.Error); errors.As(err, &failed) && failed.OfRequest {
		for i, text := range texts {
			texts[i] = plain.Shorten(text, recall.MaxEmbedded/5)
		}
		return x.Embed(ctx, x.rules, texts)
	}
	return vectors, err
}

// nextBatch gives no text for what may not leave the machine, unless the server is on it.
func (x *indexer) nextBatch(ctx context.Context) (items []store.Embedding, texts []string, err error) {
	local := llm.IsLocal(x.rules.Models.Embeddings.URL)
	add := func(item store.Item, revision int64, text string, mayGo bool) {
		if !mayGo && !local {
			text = ""
		}
		items = append(items, store.Embedding{Item: item, Revision: revision})
		texts = append(texts, text)
	}
	entries, err := x.env.Store(ctx).UnembeddedEntries(x.lastEntry, embedBatch)
	for _, e := range entries {
		x.lastEntry = e.PK
		add(
			e.Item(),
			e.Revision,
			Prose(x.rules.Redactor.String(e.Ask), recall.MaxEmbedded*2/3)+"\n"+e.Did+"\n"+brief.Files(e.Files, 5),
			!e.Remote && !agents.IsChat(e.Tool),
		)
	}
	if err != nil {
		return items, texts, err
	}
	if len(entries) > 0 {
		return items, texts, nil
	}
	found, err := x.env.Store(ctx).UnembeddedNotes(x.lastNote, embedBatch)
	for _, n := range found {
		x.lastNote = n.PK
		add(n.Item(), n.Revision, notes.Passage(n.Note), notes.MayLeave(n.Note) && n.From == "")
	}
	return items, texts, err
}
