package brief

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/projectdir"
	"membridge/engine/text/shell"
)

const (
	// briefEntries is how many of a project's latest entries the brief's commands are learned from.
	briefEntries = 400
	// A command that last worked a halfLife before the project's latest counts half as much.
	halfLife = 30 * 24 * time.Hour
	// SettledSessions is how many sessions must have run a command for it to be settled practice.
	SettledSessions = 3
)

// RankedCommands lists the commands of a project's latest entries, those nearest the reader and most trusted first.
func RankedCommands(db *store.Store, view present.View, project string, reader Reader, entries int) ([]memory.KnownCommand, error) {
	known, err := db.KnownCommands(project, entries)
	var latest time.Time
	for i, k := range known {
		view.Clean(&known[i].Command, &known[i].Dir)
		if k.LastOK.After(latest) {
			latest = k.LastOK
		}
	}
	worth := func(k memory.KnownCommand) float64 {
		// A check often fails and is still the right one, so failures cost a command half its worth at most.
		success := 1 - float64(k.Failures)/float64(2*k.Runs)
		return float64(k.Sessions) * success * math.Exp2(-float64(latest.Sub(k.LastOK))/float64(halfLife))
	}
	slices.SortFunc(known, func(a, b memory.KnownCommand) int {
		return cmp.Or(
			reader.CommandNearness(b)-reader.CommandNearness(a),
			cmp.Compare(worth(b), worth(a)),
			len(a.Command)-len(b.Command),
			strings.Compare(a.Command+a.Dir, b.Command+b.Dir),
		)
	})
	return known, err
}

// MayOffer turns down a command whose script is gone, and a risky one unless the question names the risk.
func MayOffer(checkout string, k memory.KnownCommand, asked []string) bool {
	if checkout == "" {
		return false
	}
	folder := os.DirFS(filepath.Join(checkout, filepath.FromSlash(k.Dir)))
	if shell.IsGone(folder, k.Command) {
		return false
	}
	return !shell.IsRisky(folder, k.Command) || shell.IsRisky(folder, strings.Join(asked, " "))
}

// worksHere picks for the brief the best command of each purpose, less those that the user's own instructions name.
func (s source) worksHere(p store.Project) (few []memory.KnownCommand, err error) {
	const most = 4
	known, err := RankedCommands(s.db, s.view, p.ID, s.reader, briefEntries)
	if err != nil {
		return nil, err
	}
	if len(known) == 0 {
		return nil, nil
	}
	instructions := projectdir.UsersText(s.reader.Checkout, append([]string{"AGENTS.md", "CLAUDE.md"}, s.rules.TargetsOf(p)...))
	// Settled practice in a far folder says nothing against a command of a nearer one.
	settledAt := -1
	if i := slices.IndexFunc(known, func(k memory.KnownCommand) bool { return k.Sessions >= SettledSessions }); i >= 0 {
		settledAt = s.reader.CommandNearness(known[i])
	}
	served := map[string]bool{}
	for _, k := range known {
		purpose := shell.Purpose(k.Command)
		settled := s.reader.CommandNearness(k) <= settledAt
		if purpose == "" && k.Sessions < SettledSessions || k.Sessions == 1 && settled || served[purpose] ||
			!MayOffer(s.reader.Checkout, k, nil) {
			continue
		}
		served[purpose] = true
		if !strings.Contains(instructions, k.Command) {
			few = append(few, k)
		}
		if len(served) == most {
			break
		}
	}
	return few, nil
}
