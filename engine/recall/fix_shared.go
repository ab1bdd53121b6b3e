package recall

import (
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/text/shell"
)

// MaxSharedFixes bounds the fixes of one entry, and MaxSharedErrors the lines of each.
const (
	MaxSharedFixes  = 10
	MaxSharedErrors = 20
)

// FixesMadeIn lists for a team the errors that an entry fixed. It goes back only through turns that may be shared.
func FixesMadeIn(q store.Queries, entry int64, mayShare func(store.TaskTurn) bool) (fixes []memory.SharedFix, err error) {
	turns, err := q.TurnsTo(entry, fixTurns)
	if err != nil {
		return nil, err
	}
	for start := len(turns) - 1; start >= 0 && mayShare(turns[start]); start-- {
		for i, command := range turns[start].Commands {
			hashes := hashesOf(shell.Fingerprint(command.Error))
			hashes = hashes[:min(len(hashes), MaxSharedErrors)]
			isListed := slices.ContainsFunc(fixes, func(f memory.SharedFix) bool { return slices.Equal(f.Errors, hashes) })
			if len(hashes) == 0 || isListed || len(fixes) == MaxSharedFixes {
				continue
			}
			if fix, ok := follow(turns[start:], i); ok && fix.Entry == turns[len(turns)-1].ID {
				fixes = append(fixes, memory.SharedFix{Errors: hashes, Files: fix.Files, Incidental: hadEdited(turns[start], i)})
			}
		}
	}
	return fixes, nil
}

func hashesOf(lines []string) (hashes []string) {
	for _, line := range lines {
		hashes = append(hashes, shell.PrintText(line))
	}
	return hashes
}

// teammatesFix is the one of a teammate's fixes in a turn that shares most lines with a fingerprint.
func teammatesFix(turn store.TaskTurn, lines []string) (best KnownFix, found bool) {
	for _, sent := range turn.Fixes {
		same := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return !slices.Contains(sent.Errors, shell.PrintText(line))
		})
		if len(same) <= best.Shared {
			continue
		}
		fix := memory.Fix{Error: strings.Join(same, "\n"), Author: turn.Author, Commands: []string{}}
		fix.Files = append([]string{}, sent.Files...)
		fix, _ = fixedIn(turn, fix)
		best = KnownFix{Fix: fix, Shared: len(same), Incidental: sent.Incidental}
	}
	return best, best.Shared > 0
}
