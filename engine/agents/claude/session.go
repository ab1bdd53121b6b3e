package claude

import (
	"cmp"
	"hash/fnv"
	"slices"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
)

// How much is remembered of asks, pull requests and lines.
const (
	maxForks  = 50
	maxLinked = 16
	maxLines  = 2000
)

// fork is the point in the conversation that an ask followed. Lines are known by their digests.
type fork struct {
	Seq    int    `json:"n"`
	Ask    uint64 `json:"a"`
	Parent uint64 `json:"p"`
	// Reply is the agent's last line before the ask. Lines of bookkeeping may lie between the two.
	Reply uint64 `json:"r"`
}

func digest(id string) uint64 {
	if id == "" {
		return 0
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(id))
	return hash.Sum64()
}

// rewind takes back the turns since an earlier ask, if the newest follows the same point as that one did.
// Only asks are compared, so the branches made by compaction, subagents and parallel calls do not count.
func (p *parser) rewind(id, parent string, b *transcript.Builder) {
	newest := fork{Seq: b.Asks, Ask: digest(id), Parent: digest(parent), Reply: p.Reply}
	repeated := slices.ContainsFunc(p.Forks, func(f fork) bool { return f.Ask == newest.Ask })
	if parent == "" || repeated {
		return
	}
	i := slices.IndexFunc(p.Forks, func(f fork) bool { return f.Parent == newest.Parent || f.Reply == newest.Parent })
	if i >= 0 {
		b.Rewind(p.Forks[i].Seq, b.Asks-1)
		newest.Reply, p.Reply = p.Forks[i].Reply, p.Forks[i].Reply
	}
	p.Forks = append(p.Forks[max(0, len(p.Forks)-maxForks+1):], newest)
}

// mark remembers a line to which a summary may point.
func (p *parser) mark(id string, b *transcript.Builder) {
	b.Leaf(id)
	p.lines = append(p.lines[max(0, len(p.lines)-maxLines+1):], digest(id))
}

func (p *parser) title(kind, line string, b *transcript.Builder) {
	get := func(key string) string { return gjson.Get(line, key).Str }
	session := cmp.Or(get("sessionId"), b.Session, p.name)
	switch leaf := get("leafUuid"); {
	case kind == "ai-title":
		b.Name(transcript.Title{Session: session, Text: get("aiTitle")})
	case kind == "custom-title":
		b.Name(transcript.Title{Session: session, Text: get("customTitle"), Custom: true})
	case leaf != "" && slices.Contains(p.lines, digest(leaf)):
		b.Name(transcript.Title{Session: session, Text: get("summary")})
	default:
		b.Name(transcript.Title{Leaf: leaf, Text: get("summary")})
	}
}

// link gives a pull request to the first turn that is linked to it.
func (p *parser) link(line string, b *transcript.Builder) {
	address := gjson.Get(line, "prUrl").Str
	if b.IsIdle() || slices.Contains(p.Linked, digest(address)) {
		return
	}
	p.Linked = append(p.Linked[max(0, len(p.Linked)-maxLinked+1):], digest(address))
	b.Link(address, "")
}
