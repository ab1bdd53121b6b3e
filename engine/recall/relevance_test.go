package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// TestRelevance measures search and prompt recall on a small labelled set. Run it with -v for the figures.
func TestRelevance(t *testing.T) {
	w := newWorld(t)
	questions, asks, unrelated := map[string]string{}, []string{}, []string{}
	for line := range strings.Lines(ReadFile("testdata", "relevance.txt")) {
		switch text := strings.TrimSpace(line[1:]); line[0] {
		case '#':
		case '?':
			questions[text] = fmt.Sprint("s", len(asks))
		case '!':
			unrelated = append(unrelated, text)
		default:
			ask, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
			asks = append(asks, ask)
			w.SaveSession(w.Session(Claude, fmt.Sprint("s", len(asks)), 40*24*time.Hour, Exchange(ask, answer)))
		}
	}
	w.Import()

	first, topFive := 0, 0
	for question, want := range questions {
		switch rank := slices.Index(strings.Fields(SessionsOf(w.SearchFor(question))), want); {
		case rank == 0:
			first++
			fallthrough
		case rank > 0 && rank < 5:
			topFive++
		}
	}
	recalled := func(prompts []string) (count int) {
		for i, prompt := range prompts {
			if said := w.Prompt(w.Session(Codex, fmt.Sprint(len(prompts), "-", i), 0), prompt); said != "" {
				InOrder(t, said, "related earlier work", "membridge show")
				count++
			}
		}
		return count
	}
	wrongly, rightly := recalled(unrelated), recalled(asks)
	t.Logf("search: %d first and %d in the top five, of %d; recall: %d of %d unrelated prompts, %d of %d repeated asks",
		first, topFive, len(questions), wrongly, len(unrelated), rightly, len(asks))
	if 4*first < 3*len(questions) || 10*topFive <= 9*len(questions) || 50*wrongly > len(unrelated) || 2*rightly < len(asks) {
		t.Error("below the aims: three in four first, nine in ten in the top five, one unrelated prompt in fifty, half of the repeated asks")
	}
}
