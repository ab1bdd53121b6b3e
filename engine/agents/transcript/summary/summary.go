// Package summary reads the session summaries that agents write.
package summary

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/system/bom"
)

// MaxBytes bounds one summary.
const MaxBytes = 32 << 10

const fieldList = "session, goal, did, decisions, gotchas, highlights, rule, later"

// Parse reads `key: value` lines or one JSON object. Its errors tell an agent what to send instead.
func Parse(input string) (memory.Checkpoint, error) {
	var c memory.Checkpoint
	input = strings.TrimSpace(bom.Trim(input))
	var err error
	switch {
	case len(input) > MaxBytes:
		return c, fmt.Errorf("the summary is over %d KB; a few sentences are enough", MaxBytes>>10)
	case strings.HasPrefix(input, "{"):
		err = parseJSON(&c, input, true)
	default:
		err = parseLines(&c, input)
	}
	if err == nil && c.Did == "" {
		err = errors.New(`"did" is missing; add a line such as "did: Checkout now accepts gift cards."`)
	}
	return c, err
}

// ParseStored reads a line of an earlier release's file, in which fields may be empty or unknown to this version.
func ParseStored(line string) (memory.Checkpoint, bool) {
	var c memory.Checkpoint
	line = strings.TrimSpace(bom.Trim(line))
	return c, len(line) <= 4*MaxBytes && parseJSON(&c, line, false) == nil && c.Did != ""
}

func parseLines(c *memory.Checkpoint, input string) error {
	var fields [][2]string
	for line := range strings.Lines(input) {
		key, value, isField := strings.Cut(line, ":")
		isField = isField && key != "" && strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_") == "" &&
			!strings.HasPrefix(value, "//")
		switch last := len(fields) - 1; {
		case isField:
			fields = append(fields, [2]string{key, value})
		case last >= 0:
			fields[last][1] += line
		default:
			return fmt.Errorf("each line must be `key: value`, with keys from: %s", fieldList)
		}
	}
	for _, field := range fields {
		if err := set(c, field[0], field[1]); err != nil {
			return err
		}
	}
	return nil
}

func parseJSON(c *memory.Checkpoint, input string, strict bool) (err error) {
	if !gjson.Valid(input) {
		return errors.New("the JSON is not valid; `key: value` lines need no quoting")
	}
	gjson.Parse(input).ForEach(func(key, value gjson.Result) bool {
		var lines []string
		for _, item := range value.Array() {
			if file := item.Get("file").Str; item.IsObject() && key.Str == "highlights" && file != "" {
				c.Highlights = append(c.Highlights, memory.Highlight{File: file, Note: item.Get("note").Str})
			} else {
				lines = append(lines, item.String())
			}
		}
		if key.Str == "highlights" && value.IsArray() && len(lines) == 0 {
			return true
		}
		if fault := set(c, key.Str, strings.Join(lines, "\n")); strict {
			err = fault
		}
		return err == nil
	})
	return err
}

func set(c *memory.Checkpoint, key, value string) error {
	var lines []string
	for line := range strings.Lines(value) {
		line = strings.TrimLeft(strings.TrimSpace(line), "-•* ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	key = strings.ToLower(key)
	text := map[string]*string{
		"session": &c.Session, "goal": &c.Goal, "did": &c.Did, "decisions": &c.Decisions, "gotchas": &c.Gotchas,
		"rule": &c.Rules, "later": &c.Later,
	}[key]
	switch {
	case text == nil && key != "highlights" && key != "ts":
		return fmt.Errorf("%.40q is not a field; use only: %s", key, fieldList)
	case len(lines) == 0:
		return fmt.Errorf("%q is empty; fill it in or leave it out", key)
	case key == "ts":
		c.TS = transcript.Time(gjson.Result{Type: gjson.String, Str: lines[0]})
		if c.TS.IsZero() {
			return errors.New(`"ts" is not an ISO time; leave it out`)
		}
	case key == "highlights":
		for _, item := range strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' || r == ';' }) {
			c.Highlights = append(c.Highlights, highlight(item))
		}
	case key != "did" && slices.Contains([]string{"none", "n/a"}, strings.ToLower(strings.Trim(lines[0], "."))):
	case slices.Contains([]string{"decisions", "gotchas", "rule", "later"}, key):
		*text = strings.TrimSpace(*text + "\n" + strings.Join(lines, "\n"))
	default:
		*text = strings.TrimSpace(*text + " " + strings.Join(lines, " "))
	}
	return nil
}

func highlight(item string) memory.Highlight {
	cut, width := len(item), 0
	for _, separator := range []string{" - ", " — ", ": ", " | "} {
		if i := strings.Index(item, separator); i >= 0 && i < cut {
			cut, width = i, len(separator)
		}
	}
	return memory.Highlight{File: strings.TrimSpace(item[:cut]), Note: strings.TrimSpace(item[cut+width:])}
}

// Request asks an agent to save a summary with a command. A quoted heredoc of plain lines
// is the one form that Claude Code's allow rule matches whatever the text holds.
func Request(command, session string, powerShell bool) string {
	begin, end, care := " <<'EOF'\n", "\nEOF", ""
	if powerShell {
		// The text is an argument, since Windows PowerShell pipes only ASCII. It splits an argument at a double quote.
		begin, end, care = " @'\n", "\n'@", "Use no double quotes. "
	}
	return "MemBridge: save one summary of this whole session so far for your teammates by running exactly this, " +
		"leaving out lines that do not apply. " + care + "Do no other work, do not mention it, and end with just \"Saved.\"\n" +
		command + begin + "session: " + session + "\ngoal: what the user wanted\n" +
		"did: the outcome that a teammate would notice, in one or two sentences\n" +
		"decisions: a choice that was made, and why\ngotchas: a trap that the next agent should know of\n" +
		"rule: how the user wants work done | their exact words | lasting: yes/no | permission: yes/no\n" +
		"later: what they put off | their exact words\n" +
		"highlights: path - what changed" + end
}

// StandingInstruction is Request for tools that have no hook to deliver it.
const StandingInstruction = "After changing files, unless a hook asks you to, pipe `goal:` and `did:` lines about the whole session to `membridge summary add`."
