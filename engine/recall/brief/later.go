package brief

import (
	"membridge/engine/memory"
	"membridge/engine/text/plain"
)

// Later words what came after a turn, a statement a line. It quotes at most `limit` characters of each message.
func Later(later *memory.Later, limit int) (lines []string) {
	if later == nil {
		return nil
	}
	quote := func(label string, turn *memory.LaterTurn) string {
		return label + " (turn " + plain.ShortID(turn.Entry) + `): "` + plain.Inert(turn.Ask, limit) + `"`
	}
	if later.RevertedBy != "" {
		lines = append(lines, "Reverted in commit "+plain.Inert(plain.ShortID(later.RevertedBy), 40)+".")
	}
	if len(later.Changed) > 0 {
		lines = append(lines, "Changed since: most of its lines are gone from "+Files(later.Changed, 1)+".")
	}
	if later.Undone != nil {
		line := quote("Later change", later.Undone)
		if later.Undone.Did != "" {
			line += " → " + plain.Inert(later.Undone.Did, limit)
		}
		lines = append(lines, line)
	}
	if later.Next != nil {
		lines = append(lines, quote("Asked next", later.Next))
	}
	return lines
}
