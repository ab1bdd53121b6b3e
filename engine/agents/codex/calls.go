package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/text/plain"
)

const (
	maxPendingCalls = 256
	maxPrinted      = 32 << 10
)

// running leads the number of a process that outlived its call. Later calls poll it for the rest of its output.
const running = "Process running with session ID "

// call is a tool call that awaits its output. With no command and no questions it is a patch.
type call struct {
	command, dir string
	// questions is the list that request_user_input was given.
	questions string
	// poll is set when the command was already running, and printed is the end of its output so far.
	poll    bool
	printed string
	// added holds the lines that a patch would add.
	added []uint32
}

// response reads the few facts that have no event: the plan, and in legacy files commands and edits.
func (p *parser) response(line string, b *transcript.Builder) {
	get := func(path string) gjson.Result { return gjson.Get(line, path) }
	switch get("payload.type").Str {
	case "function_call", "custom_tool_call":
		if strings.Contains(line, "update_plan") {
			plan(get("payload.name").Str, get("payload.arguments").Str+get("payload.input").Str, b)
		}
		if p.Legacy || get("payload.name").Str == "request_user_input" {
			p.remember(get("payload"), b)
		}
	case "function_call_output", "custom_tool_call_output":
		if len(p.calls) == 0 {
			return
		}
		id := get("payload.call_id").Str
		if pending, ok := p.calls[id]; ok {
			delete(p.calls, id)
			p.settle(pending, transcript.Text(get("payload.output")), b)
		}
	}
}

func (p *parser) remember(payload gjson.Result, b *transcript.Builder) {
	var pending call
	switch arguments := gjson.Parse(payload.Get("arguments").Str); payload.Get("name").Str {
	case "exec_command", "shell", "shell_command":
		pending.command = strings.Clone(arguments.Get("cmd").Str + commandLine(arguments.Get("command")))
		pending.dir = strings.Clone(p.folder(arguments.Get("workdir").Str, b))
		if strings.Contains(pending.command, "apply_patch") {
			pending.added = transcript.Patched(pending.command)
		}
	case "write_stdin":
		pending = p.calls[running+arguments.Get("session_id").String()]
		if !pending.poll {
			return
		}
	case "request_user_input":
		pending.questions = strings.Clone(arguments.Get("questions").Raw)
	case "apply_patch":
		pending.added = transcript.Patched(payload.Get("input").Str + arguments.Get("input").Str)
	default:
		return
	}
	p.await(payload.Get("call_id").Str, pending)
}

func (p *parser) await(id string, pending call) {
	if p.calls == nil || len(p.calls) >= maxPendingCalls {
		p.calls = map[string]call{}
	}
	p.calls[strings.Clone(id)] = pending
}

func (p *parser) settle(pending call, output string, b *transcript.Builder) {
	if pending.questions != "" {
		answers(pending.questions, output, b)
		return
	}
	if strings.HasSuffix(output, "rejected by user") && !strings.Contains(output, "\n") {
		return
	}
	failed, unfinished := false, false
	if strings.HasPrefix(output, "{") {
		failed, output = gjson.Get(output, "metadata.exit_code").Int() != 0, gjson.Get(output, "output").Str
	} else if header, body, ok := strings.Cut(output, "Output:\n"); ok {
		failed, output = exitPattern().MatchString(header), pending.printed+body
		if _, rest, ok := strings.Cut(header, running); ok {
			unfinished = true
			process, _, _ := strings.Cut(rest, "\n")
			p.await(running+process, call{command: pending.command, poll: true, printed: lastLines(output)})
		}
	}
	shell := transcript.Shell{Command: pending.command, Dir: pending.dir, Failed: failed, Output: output}
	shell.Running = unfinished
	if pending.poll {
		b.Polled(shell)
		return
	}
	b.Ran(shell)
	if !strings.HasPrefix(output, "Success.") || pending.command != "" && !strings.Contains(pending.command, "apply_patch") {
		return
	}
	b.Add(pending.added)
	for line := range strings.Lines(output) {
		if mark, path, _ := strings.Cut(strings.TrimSpace(line), " "); mark == "A" || mark == "M" || mark == "D" {
			b.Edit(cmp.Or(pending.dir, p.Dir), path)
		}
	}
}

func lastLines(output string) string {
	if len(output) > maxPrinted {
		_, output, _ = strings.Cut(output[len(output)-maxPrinted:], "\n")
	}
	return strings.Clone(output)
}

func answers(questions, output string, b *transcript.Builder) {
	given := gjson.Get(output, "answers").Map()
	for _, question := range gjson.Parse(questions).Array() {
		text := transcript.Text(given[question.Get("id").Str].Get("answers"))
		b.Answered(question.Get("question").Str, strings.ReplaceAll(text, "user_note: ", ""))
	}
}

var exitPattern = plain.Pattern(`(?:exited with code|Exit code:) -?[1-9]`)

// stepPattern finds a plan's fields both in JSON arguments and in the JavaScript given to `exec`.
var stepPattern = plain.Pattern(`\b(step|status)["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`)

func plan(tool, input string, b *transcript.Builder) {
	if tool != "update_plan" {
		_, input, _ = strings.Cut(input, "tools.update_plan(")
	}
	var todos []memory.Todo
	var done []bool
	for _, match := range stepPattern().FindAllStringSubmatch(input, 200) {
		value := strings.ReplaceAll(match[2][1:len(match[2])-1], `\'`, "'")
		if match[2][0] == '"' {
			value = gjson.Parse(match[2]).Str
		}
		if match[1] == "step" {
			todos = append(todos, memory.Todo{Text: value})
		} else {
			done = append(done, value == "completed")
		}
	}
	for i := range min(len(todos), len(done)) {
		todos[i].Done = done[i]
	}
	b.Plan(todos)
}
