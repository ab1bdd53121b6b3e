package transcript

import (
	"path/filepath"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/system/wsl"
)

// Refused records what the user said on refusing a tool call.
func (b *Builder) Refused(words string) { b.steer("refusal", "", words) }

// Interject records a message typed in mid-turn.
func (b *Builder) Interject(message string) { b.steer("message", "", typed(message)) }

// Answered records the user's answer to a question of the agent's.
func (b *Builder) Answered(question, answer string) { b.steer("answer", question, answer) }

func (b *Builder) steer(kind, question, text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	b.Begin()
	turn := b.turn()
	steering := memory.Steering{Kind: kind, Question: bounded(question, maxCommand), Text: bounded(text, maxText)}
	if !slices.Contains(turn.Steering, steering) {
		turn.Steering = appendLatest(turn.Steering, steering, maxSteering)
	}
}

// Retract takes back a mid-turn message that proves to be an ask, so that only its own turn holds it.
func (b *Builder) Retract(message string) {
	turn := b.turn()
	steering := memory.Steering{Kind: "message", Text: bounded(typed(message), maxText)}
	if steering.Text != turn.Ask {
		turn.Steering = slices.DeleteFunc(turn.Steering, func(s memory.Steering) bool { return s == steering })
	}
}

// Propose records a plan written for the user to approve.
func (b *Builder) Propose(plan string) {
	if plan = strings.TrimSpace(plan); plan != "" {
		b.Begin()
		b.turn().Plan = bounded(plan, maxText)
	}
}

// Compact records the agent's summary of the session so far.
func (b *Builder) Compact(summary string) {
	summary = bounded(strings.TrimSpace(summary), maxText)
	switch {
	case summary == "" || b.Subagent != "":
	case len(b.group) == 0:
		b.compaction = summary
	default:
		b.turn().Compaction = summary
	}
}

// Name records a title, in place of an earlier one of its kind.
func (b *Builder) Name(title Title) {
	title.Text = bounded(strings.TrimSpace(title.Text), maxName)
	if title.Text == "" || title.Session == "" && title.Leaf == "" || b.Subagent != "" {
		return
	}
	title.Session, title.Leaf = bounded(title.Session, maxName), bounded(title.Leaf, maxName)
	b.done.Titles = slices.DeleteFunc(b.done.Titles, func(t Title) bool {
		return t.Session == title.Session && t.Leaf == title.Leaf && t.Custom == title.Custom
	})
	b.done.Titles = append(b.done.Titles, title)
}

// Leaf records the id of the turn's latest line.
func (b *Builder) Leaf(id string) {
	if id == "" || len(id) > maxName {
		return
	}
	turn := b.turn()
	if len(turn.Leaves) >= maxLeaves {
		turn.Leaves = slices.Delete(turn.Leaves, 1, 2)
	}
	turn.Leaves = append(turn.Leaves, strings.Clone(id))
}

// Enter records a folder that the work ran in. Asks that share its outcome share its folders too.
func (b *Builder) Enter(dir string) {
	dir = wsl.Local(dir)
	if dir != b.entered && dir != "" && len(dir) <= maxPath {
		b.entered = strings.Clone(dir)
	}
	for i := range b.group {
		b.group[i].Dirs = withDir(b.group[i].Dirs, dir)
	}
}

func withDir(dirs []string, dir string) []string {
	dir = wsl.Local(dir)
	if slices.Contains(dirs, dir) || dir == "" || len(dir) > maxPath {
		return dirs
	}
	dir = filepath.Clean(dir)
	// The last places are kept for folders outside those known, which may be in another project.
	crowded := len(dirs) >= maxDirs/2 && slices.ContainsFunc(dirs, func(outer string) bool { return within(outer, dir) })
	if crowded || len(dirs) >= maxDirs || slices.Contains(dirs, dir) {
		return dirs
	}
	return append(dirs, strings.Clone(dir))
}

func within(outer, dir string) bool {
	return dir == outer || strings.HasPrefix(dir, outer+string(filepath.Separator))
}

// Switch moves the turn, and those after it, to a branch.
func (b *Builder) Switch(branch string) {
	if branch == "" || branch == "HEAD" || len(branch) > maxName {
		return
	}
	b.Branch = strings.Clone(branch)
	for i := range b.group {
		b.group[i].Branch = b.Branch
	}
}
