package vscode

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
)

// reply gathers the agent's words since its last action. They come in pieces, with links between them.
type reply struct {
	strings.Builder
	// afterEdit is set until the end of the code fence in which an edit is shown.
	afterEdit bool
}

func (r *reply) take() string {
	words := strings.TrimSpace(r.String())
	if r.afterEdit {
		words = strings.TrimPrefix(words, "```")
	}
	*r = reply{}
	return words
}

func (r *reply) read(part transcript.Record, b *transcript.Builder) {
	switch part.Get("kind").Str {
	case "":
		r.WriteString(part.Get("value").Str)
	case "inlineReference":
		link := part.Get("inlineReference")
		file := cmp.Or(link.Get("path").Str, link.Get("uri.path").Str)
		r.WriteString(cmp.Or(part.Get("name").Str, link.Get("name").Str, path.Base(file)))
	case "textEditGroup", "notebookEditGroup":
		r.beforeEdit(b)
		edit(part, b)
	case "toolInvocationSerialized":
		b.Say(r.take())
		invocation(part, b)
	}
}

// beforeEdit ends the words before an edit, less the fence that opens it.
func (r *reply) beforeEdit(b *transcript.Builder) {
	b.Say(strings.TrimSuffix(r.take(), "```"))
	r.afterEdit = true
}

func edit(part transcript.Record, b *transcript.Builder) {
	uri := part.Get("uri")
	if uri.Get("scheme").Str != "file" {
		return
	}
	file := url.URL{Scheme: "file", Path: uri.Get("path").Str}
	b.Edit("", transcript.FilePath(file.String()))
	for _, group := range part.Get("edits").Array() {
		transcript.Records(group.Raw, func(change transcript.Record) {
			b.Add(transcript.Added("", change.Get("text").Str))
		})
	}
}

func invocation(part transcript.Record, b *transcript.Builder) {
	if isRefused(part.Get("isConfirmed")) {
		return
	}
	data, _ := transcript.NewRecord(part.Raw("toolSpecificData"))
	switch data.Get("kind").Str {
	case "terminal":
		line := data.Get("commandLine")
		b.Ran(transcript.Shell{
			Command: cmp.Or(line.Get("userEdited").Str, line.Get("original").Str, data.Get("command").Str),
			Failed:  data.Get("terminalCommandState").Get("exitCode").Int() != 0,
			Unknown: !data.Get("terminalCommandState").Get("exitCode").Exists(),
			Output:  data.Raw("terminalCommandOutput"),
			Encoded: true,
		})
	case "todoList":
		b.Plan(transcript.Todos(data.Get("todoList"), "title"))
	}
}

// isRefused reports whether a call was denied or skipped, or still awaits the user's word.
func isRefused(confirmed gjson.Result) bool {
	const denied, skipped = 0, 5
	if !confirmed.IsObject() {
		return !confirmed.Bool()
	}
	kind := confirmed.Get("type").Int()
	return kind == denied || kind == skipped
}
