package hooks

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/recall/brief"
	"membridge/engine/store/present"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
	"membridge/engine/text/search"
)

// A prompt strongly matches an entry whose ask and outcome hold at least three of its
// content words and most of them, one of those being rare in the whole store.
const (
	recallWords    = 3
	recallPercent  = 70
	recallRareness = 30
	recallProbes   = 6
	// Later in a session, prompts lean on what was said before, so a few shared words mean less.
	laterWords   = 5
	laterPercent = 85
	// A name that more entries than this hold is the project's everyday vocabulary.
	nameRareness = 6
	// A longer prompt is a plan or a log, whose names are not what it is about.
	namingPrompt = 250
)

// citeEarlierWork cites one old session that the prompt strongly matches, by its words or by a name from the code.
func (c *call) citeEarlierWork(ctx context.Context, prompt search.Query, first bool) error {
	words, percent := laterWords, laterPercent
	if first {
		words, percent = recallWords, recallPercent
	}
	best, err := c.matchingWords(ctx, prompt, words, percent)
	if err != nil {
		return err
	}
	if best.ID == "" {
		if best, err = c.matchingName(ctx); err != nil {
			return err
		}
	}
	if best.ID == "" {
		return nil
	}
	heard, err := c.hasHeardOf(ctx, best)
	if err != nil {
		return err
	}
	if heard {
		return nil
	}
	line := c.reader().EntryForms(best)[0]
	lead := "MemBridge: related earlier work (`membridge show " + plain.ShortID(best.ID) + " --turn`): "
	c.tell("recall", lead+line, once(c.key("recall", best.Session)))
	return nil
}

func (c *call) matchingWords(ctx context.Context, prompt search.Query, words, percent int) (best memory.Entry, err error) {
	if len(prompt.Terms) < words || lang.IsChore(c.Prompt) {
		return best, nil
	}
	votes := map[int64]int{}
	for _, match := range prompt.Longest(recallProbes) {
		pks, err := c.env.Store(ctx).RareMatches(match, recallRareness)
		if err != nil {
			return best, err
		}
		for _, pk := range pks {
			votes[pk]++
		}
	}
	pks := slices.SortedFunc(maps.Keys(votes), func(a, b int64) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(b, a)) })
	candidates, err := c.othersAmong(ctx, pks[:min(len(pks), 12)])
	most := words - 1
	for _, entry := range candidates {
		ask := plain.Shorten(entry.Ask, 160)
		found, total := prompt.Coverage(ask + " " + entry.Did)
		// An outcome is long enough to hold a few words by chance, so the ask must have one too.
		asked, _ := prompt.Coverage(ask)
		if found > most && (asked > 0 || found > recallWords) && 100*found >= percent*total {
			best, most = entry, found
		}
	}
	return best, err
}

// matchingName finds the latest turn that changed something and was about a rare name which the prompt holds.
func (c *call) matchingName(ctx context.Context) (memory.Entry, error) {
	if len(c.Prompt) > namingPrompt {
		return memory.Entry{}, nil
	}
	names := search.Names(c.Prompt)
	for _, name := range names[:min(len(names), 3)] {
		pks, err := c.env.Store(ctx).RareMatches(search.Phrase(name), nameRareness)
		if err != nil {
			return memory.Entry{}, err
		}
		candidates, err := c.othersAmong(ctx, pks)
		if err != nil {
			return memory.Entry{}, err
		}
		for _, entry := range candidates {
			if len(entry.Files) > 0 && slices.Contains(search.Names(subjectOf(entry)), name) {
				return entry, nil
			}
		}
		if len(candidates) == 0 {
			continue
		}
		// A test that was fixed may be named by its failure alone.
		fixed, err := c.fixOfName(ctx, name)
		if err != nil {
			return fixed, err
		}
		if fixed.ID != "" {
			return fixed, nil
		}
	}
	return memory.Entry{}, nil
}

func (c *call) fixOfName(ctx context.Context, name string) (memory.Entry, error) {
	fixes, err := recall.FixesOfFragment(ctx, c.env, c.rules, c.project.ID, name)
	if len(fixes) == 0 || fixes[0].Session == c.SessionID {
		return memory.Entry{}, err
	}
	stored, err := c.env.Store(ctx).EntriesByPrefix(fixes[0].Entry)
	if len(stored) == 0 {
		return memory.Entry{}, err
	}
	return present.Entries(ctx, c.env, c.rules, stored)[0], err
}

// othersAmong returns those of some entries that other sessions of this project finished, newest first.
func (c *call) othersAmong(ctx context.Context, pks []int64) ([]memory.Entry, error) {
	if len(pks) == 0 {
		return nil, nil
	}
	stored, err := c.env.Store(ctx).EntriesAmong(c.project.ID, pks)
	isOfNoUse := func(entry memory.Entry) bool { return entry.Session == c.SessionID || entry.Did == "" }
	return slices.DeleteFunc(present.Entries(ctx, c.env, c.rules, stored), isOfNoUse), err
}

// hasHeardOf reports whether the brief or an update has given the session an entry's outcome.
func (c *call) hasHeardOf(ctx context.Context, entry memory.Entry) (bool, error) {
	stored, err := c.env.Store(ctx).EntriesByPrefix(entry.ID)
	if len(stored) == 0 {
		return false, err
	}
	found, err := c.env.Store(ctx).TasksOf([]int64{stored[0].PK})
	if err != nil {
		return false, err
	}
	return c.knows(ctx, brief.Item{ID: found[stored[0].PK].ID, Version: entry.Did})
}

// subjectOf is what a turn was about: the start of its ask and of its outcome, and whatever it took away.
// The rest of an outcome lists names that it only touched.
func subjectOf(entry memory.Entry) string {
	parts := []string{plain.Shorten(entry.Ask, 120), plain.Shorten(entry.Did, 80)}
	return strings.Join(append(parts, lang.Removals(entry.Did)...), "\n")
}
