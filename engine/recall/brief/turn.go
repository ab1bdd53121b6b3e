package brief

import (
	"fmt"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/text/plain"
)

// Turn renders a turn within a budget. The agent's answer gets what the ask, the user's words and the files leave.
func (r Reader) Turn(turn memory.Turn, tokens int) string {
	title := fmt.Sprintf("%s, %s UTC, %s:", r.Who(turn.Entry), Stamp(turn.TS), turn.State)
	w := NewWriter(title, "The whole conversation: `membridge show "+plain.ShortID(turn.ID)+"`.", tokens)
	// It comes first, so that no budget drops it.
	for _, line := range Later(turn.Later, 160) {
		w.Add("", line)
	}
	w.Within(50, func() {
		w.Add("", "Asked: "+plain.Inert(turn.Ask, 450), "Asked: "+plain.Inert(turn.Ask, 150))
		if len(turn.Files) > 0 {
			w.Add("", "Changed: "+Files(turn.Files, 4), "Changed: "+Files(turn.Files, 1))
		}
		for _, said := range turn.Steering {
			if said.Text != turn.Ask {
				w.Add("", `The user said: "`+plain.Inert(said.Text, 200)+`"`)
			}
		}
		if turn.Plan != "" && !strings.Contains(turn.Ask, turn.Plan) {
			w.Add("", "Plan: "+plain.Inert(turn.Plan, 300))
		}
		for _, command := range slices.Backward(turn.Commands) {
			if command.Error != "" {
				w.Add("", "Last failure: "+plain.Inert(command.Text, 60)+": "+plain.Inert(command.Error, 160))
				break
			}
		}
	})
	answer := turn.Did
	if len(turn.Replies) > 0 && len(turn.Replies[len(turn.Replies)-1]) > len(answer) {
		answer = turn.Replies[len(turn.Replies)-1]
	}
	if answer != "" {
		w.Add("", "Answer: "+clip(plain.Inert(answer, w.room), w.room-len("- Answer: \n")))
	}
	return w.String()
}
