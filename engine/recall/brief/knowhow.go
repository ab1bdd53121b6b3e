package brief

import (
	"path"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/text/plain"
)

// Command writes a known command as code, with its folder.
func Command(k memory.KnownCommand) string {
	text := code(k.Command)
	if k.Dir != "." {
		text += " in " + plain.Inert(k.Dir, 60)
	}
	return text
}

// WorksHere is the brief's line of commands, or "" if there are none. It keeps to a tenth of the budget.
func (r Reader) WorksHere(commands []memory.KnownCommand, tokens int) string {
	var shown []string
	room := max(4*tokens/10, 40)
	for _, k := range commands {
		text := Command(k)
		if k.Dir == "." && r.Folder != "" {
			text += " at the top"
		}
		if len(text) <= room {
			shown = append(shown, text)
			room -= len(text) + len(", ")
		}
	}
	if len(shown) == 0 {
		return ""
	}
	return "Works here: " + strings.Join(shown, ", ") + "\n"
}

// Fix says what made an error go away, in at most `room` bytes.
func Fix(fix memory.Fix, room int) string {
	var steps []string
	if len(fix.Files) > 0 {
		steps = append(steps, "Changed "+Files(shortNames(fix.Files, room/3), 1+room/160))
	}
	if len(fix.Commands) > 0 {
		steps = append(steps, "Ran "+joined(fix.Commands, "", 1+room/400, room/4))
	}
	tail := ""
	if len(steps) > 0 {
		tail = strings.Join(steps, ". ") + "."
	}
	said := plain.Inert(strings.TrimSpace(fix.Cause+" "+fix.Did), room)
	return strings.TrimSpace(clip(said, room-len(tail)-1) + " " + clip(tail, room))
}

// shortNames drops the folders from paths that would not fit.
func shortNames(files []string, room int) []string {
	if len(strings.Join(files, ", ")) <= room {
		return files
	}
	var names []string
	for _, file := range files {
		names = append(names, path.Base(file))
	}
	return names
}

// clip is Shorten in bytes.
func clip(text string, room int) string {
	for limit := room; limit > 10; limit = limit * 9 / 10 {
		if short := plain.Shorten(text, limit); len(short) <= room {
			return short
		}
	}
	return ""
}

// FixedBy names the agent that made a fix, and whose it is if a teammate's.
func FixedBy(fix memory.Fix, tool string) string {
	if fix.Author == "" {
		return plain.Inert(tool, 20)
	}
	return plain.Inert(fix.Author, 20) + "'s " + plain.Inert(tool, 20)
}
