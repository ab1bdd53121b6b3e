// Package copilot describes GitHub Copilot CLI, and reads its session events.
package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/system/paths"
)

// Adapter is the transcript.Adapter for Copilot CLI.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string {
	return []string{filepath.Join(transcript.Home(a.Home, "COPILOT_HOME", ".copilot"), "session-state")}
}

// Transcript is where a session's events are written.
func Transcript(session string) string {
	return filepath.Join(New(paths.Home()).Roots()[0], filepath.Base(session), "events.jsonl")
}

func (Adapter) Match(path string) bool { return filepath.Base(path) == "events.jsonl" }

func (a Adapter) Find([]string) ([]transcript.File, error) {
	return transcript.Glob(a.Roots(), "*/events.jsonl")
}

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	return transcript.ReadLines(path, from, &parser{calls: map[string]call{}}, emit)
}

// call is a tool call that awaits its result.
type call struct {
	command, question string
	files             []string
	added             []uint32
}

type parser struct{ calls map[string]call }

func (p *parser) Line(line string, b *transcript.Builder) transcript.Verdict {
	kind := gjson.Get(line, "type").Str
	switch kind {
	case "session.start", "session.resume", "session.context_changed", "session.error", "session.usage_record", "abort",
		"session.compaction_complete", "user.message", "assistant.message",
		"tool.execution_start", "tool.execution_complete":
		if !gjson.Valid(line) {
			return transcript.Malformed
		}
	case "":
		if !gjson.Valid(line) {
			return transcript.Malformed
		}
		return transcript.Foreign
	default:
		return transcript.Foreign
	}
	var data, at gjson.Result
	id, fromSubagent := "", false
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "data":
			data = value
		case "timestamp":
			at = value
		case "id":
			id = value.Str
		case "agentId":
			fromSubagent = true
		}
	}
	switch {
	case kind == "session.usage_record":
		cached := data.Get("usage.cacheReadTokens").Int()
		b.Spend(memory.Tokens{Input: data.Get("usage.inputTokens").Int() - cached, Cached: cached, Output: data.Get("usage.outputTokens").Int()})
	case kind == "tool.execution_start":
		p.start(data)
	case kind == "tool.execution_complete":
		b.Touch(transcript.Time(at))
		p.complete(data, b)
	case fromSubagent:
	case kind == "user.message":
		if !data.Get("content").Exists() {
			return transcript.Hollow
		}
		p.ask(data, transcript.Ask{Key: id, Text: data.Get("content").Str, At: transcript.Time(at)}, b)
	case kind == "session.compaction_complete":
		b.Compact(data.Get("summaryContent").Str)
	case kind == "assistant.message":
		if b.Touch(transcript.Time(at)); data.Get("toolRequests.0").Exists() || data.Get("parentToolCallId").Exists() {
			b.Work()
			b.Say(data.Get("content").Str)
		} else {
			b.Answer(data.Get("content").Str)
		}
	case kind == "abort" && b.IsOpen():
		b.Stop(memory.Interrupted, "")
	case kind == "session.error" && b.IsOpen():
		b.Stop(transcript.Failure(data.Get("errorType").Str+" "+data.Get("statusCode").Raw), data.Get("message").Str)
	default:
		place(data, b)
	}
	return transcript.Understood
}

func (p *parser) ask(data gjson.Result, ask transcript.Ask, b *transcript.Builder) {
	if source := data.Get("source").Str; source != "" && source != "user" {
		return
	}
	ask.Steers = data.Get("delivery").Str == "steering"
	ask.MidTurn = ask.Steers
	joins := ask.MidTurn && b.IsOpen()
	if b.Ask(ask) && !joins {
		clear(p.calls)
	}
}

func place(data gjson.Result, b *transcript.Builder) {
	if session := data.Get("sessionId").Str; session != "" {
		b.Session = strings.Clone(session)
	}
	if context := data.Get("context"); context.Exists() {
		data = context
	}
	if dir := data.Get("cwd").Str; dir != "" {
		b.Dir, b.Branch = strings.Clone(dir), strings.Clone(data.Get("branch").Str)
	}
}

func (p *parser) start(data gjson.Result) {
	var c call
	switch args := data.Get("arguments"); data.Get("toolName").Str {
	case "bash", "powershell", "run_in_terminal":
		c.command = strings.Clone(args.Get("command").Str)
	case "ask_user":
		c.question = strings.Clone(args.Get("question").Str)
	case "create", "edit":
		c.files = []string{strings.Clone(args.Get("path").Str)}
		c.added = transcript.Written(args)
	// VS Code writes the same events, for tools of its own.
	case "create_file", "replace_string_in_file", "insert_edit_into_file":
		c.files, c.added = []string{strings.Clone(args.Get("filePath").Str)}, transcript.Written(args)
	case "multi_replace_string_in_file":
		for _, edit := range args.Get("replacements").Array() {
			c.files = append(c.files, strings.Clone(edit.Get("filePath").Str))
			c.added = append(c.added, transcript.Written(edit)...)
		}
	case "apply_patch":
		patch := strings.Clone(args.Str + args.Get("input").Str)
		c.files, c.added = transcript.PatchFiles(patch), transcript.Patched(patch)
	default:
		return
	}
	p.calls[strings.Clone(data.Get("toolCallId").Str)] = c
}

func (p *parser) complete(data gjson.Result, b *transcript.Builder) {
	id := data.Get("toolCallId").Str
	c := p.calls[id]
	delete(p.calls, id)
	succeeded := data.Get("success").Bool()
	if !succeeded && refusal(data.Get("error.message").Str, b) {
		return
	}
	if c.command != "" {
		failed := !succeeded || data.Get("shellExecution.exitCode").Int() != 0
		output := cmp.Or(data.Get("result").Raw, data.Get("error.message").Raw)
		b.Ran(transcript.Shell{Command: c.command, Failed: failed, Output: output, Encoded: true})
	}
	if c.question != "" {
		lead, answer, _ := strings.Cut(data.Get("result.content").Str, ": ")
		if lead == "User selected" || lead == "User responded" {
			b.Answered(c.question, answer)
		}
	}
	if !succeeded {
		return
	}
	for _, file := range c.files {
		b.Edit("", file)
	}
	b.Add(c.added)
}

// refusal reports whether an error is the user's refusal of the call, and records what they said.
func refusal(failure string, b *transcript.Builder) bool {
	rest, refused := strings.CutPrefix(failure, "The user rejected this tool call.")
	if words, said := strings.CutPrefix(rest, " User feedback:"); refused && said {
		b.Refused(words)
	}
	return refused
}
