package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
	"membridge/engine/system/wsl"
)

func (p *parser) edits(changes gjson.Result, b *transcript.Builder) {
	changes.ForEach(func(path, change gjson.Result) bool {
		b.Edit(p.Dir, path.Str)
		b.Edit(p.Dir, change.Get("move_path").Str)
		if change.Get("type").Str == "add" {
			b.Add(transcript.Added("", change.Get("content").Str))
		}
		b.Add(transcript.Patched(change.Get("unified_diff").Str))
		return true
	})
}

func (p *parser) command(line string, b *transcript.Builder) {
	item, _ := transcript.NewRecord(transcript.From(line, "payload", "item"))
	status := item.Get("status").Str
	if item.Get("source").Str == "user_shell" || status == "declined" {
		return
	}
	b.Ran(transcript.Shell{
		Command: commandLine(item.Get("command")),
		Dir:     p.folder(item.Get("cwd").Str, b),
		Failed:  status == "failed" || item.Get("exit_code").Int() != 0,
		Output:  cmp.Or(item.Raw("aggregated_output"), item.Raw("stdout"), item.Raw("stderr")),
		Encoded: true,
	})
}

// folder resolves a command's working folder, which may be empty, relative or a file URL.
func (p *parser) folder(dir string, b *transcript.Builder) string {
	if strings.HasPrefix(dir, "file://") {
		return transcript.FilePath(dir)
	}
	return wsl.Join(cmp.Or(p.Dir, b.Dir), dir)
}

// commandLine drops the `bash -lc` that Codex puts around a script.
func commandLine(argv gjson.Result) string {
	var words []string
	for _, word := range argv.Array() {
		words = append(words, word.Str)
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c" || words[1] == "-Command") {
		return words[2]
	}
	return strings.Join(words, " ")
}
