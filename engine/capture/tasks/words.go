package tasks

import (
	"slices"

	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
)

// Words returns what the user wrote, oldest first, as lines of a brief that take at most `room` bytes together.
// When not all fits, long messages are cut to their start and the sentences that lay something down, and the oldest
// go first. The first message and the last are kept before any other.
func (s Timeline) Words(room int) []string {
	messages := s.messages()
	kept := make([]string, len(messages))
	keep := func(i int, text string) {
		line := plain.Inert(text, len(text)+1)
		growth := len(line) - len(kept[i])
		if kept[i] == "" {
			growth += len("- \n")
		}
		if len(line) > len(kept[i]) && growth <= room {
			kept[i] = line
			room -= growth
		}
	}
	var order []int
	for i := range messages {
		order = append(order, (len(messages)-i)%len(messages))
	}
	most := room / 3
	for rank, i := range order {
		if rank < 2 || lang.IsDirective(messages[i]) {
			keep(i, lang.Gist(messages[i], most))
		}
	}
	for _, i := range order {
		keep(i, messages[i])
	}
	return slices.DeleteFunc(kept, func(line string) bool { return line == "" })
}

// messages lists the asks and the steering, oldest first, less go-aheads. One that was said again stands at its last place.
func (s Timeline) messages() (all []string) {
	add := func(text string) {
		if lang.States(text) || lang.IsDirective(text) {
			all = append(slices.DeleteFunc(all, func(earlier string) bool { return earlier == text }), text)
		}
	}
	for _, turn := range s.Turns {
		add(turn.Ask)
		for _, said := range turn.Steering {
			if said.Question == "" {
				add(said.Text)
			} else {
				add(`Asked "` + plain.Shorten(said.Question, 150) + `": ` + said.Text)
			}
		}
	}
	return all
}
