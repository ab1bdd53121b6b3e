package recall_test

import (
	"slices"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
)

func TestTheFeedPagesNewestFirst(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for _, ask := range []string{"First", "Second", "Third"} {
		w.Put(w.Turn("s1", ask))
	}
	first := Must(recall.Feed(t.Context(), w.Env, memory.FeedQuery{Limit: 2}))
	second := Must(recall.Feed(t.Context(), w.Env, memory.FeedQuery{Limit: 2, After: *first.Next}))
	var asks []string
	for _, entry := range slices.Concat(first.Entries, second.Entries) {
		asks = append(asks, entry.Ask)
	}
	Equal(t, asks, []string{"Third", "Second", "First"})
	Equal(t, second.Next, nil)
}

func TestTheFeedIsFilteredByPerson(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Mine"))
	hers := w.Turn("s2", "Hers")
	hers.Author = w.Text("Ana")
	w.Put(hers)
	for person, want := range map[string]string{"me": "Mine", "ana": "Hers", "nobody": ""} {
		feed := Must(recall.Feed(t.Context(), w.Env, memory.FeedQuery{Filter: memory.Filter{Person: person}}))
		asks := ""
		for _, entry := range feed.Entries {
			asks += entry.Ask
		}
		Equal(t, asks, want)
	}
}
