package codex

import (
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
)

const (
	maxStanding = 100
	// replayPause is longer than any gap between the lines of a replay, which are written in one go.
	replayPause = time.Second
)

// replay follows the copy of its parent's events with which a legacy fork begins. They may bear new times.
type replay struct {
	on bool
	// born is the time in the fork's id, and last is that of the previous line.
	born, last time.Time
	// dated is set once a turn's id has shown its age, which is surer than a pause.
	dated bool
}

func newReplay(line, fork string) replay {
	return replay{on: true, born: idTime(fork), last: transcript.Time(gjson.Get(line, "timestamp"))}
}

// covers reports whether a line is still part of the replay.
func (r *replay) covers(line string) bool {
	if !r.on {
		return false
	}
	if began := idTime(gjson.Get(line, "payload.turn_id").Str); !began.IsZero() && !r.born.IsZero() {
		r.on = began.Before(r.born)
		// Only a turn's start surely comes before its ask.
		r.dated = r.dated || eventKind(line) == "task_started"
	}
	at := transcript.Time(gjson.Get(line, "timestamp"))
	// A line that kept its own time is older than the fork.
	isOlder := at.Before(r.born)
	if !r.dated && !isOlder && at.Sub(r.last) >= replayPause {
		r.on = false
	}
	if at.After(r.last) {
		r.last = at
	}
	return r.on
}

// idTime is the time at which a version 7 UUID was made. Any other id gives the zero time.
func idTime(id string) time.Time {
	if len(id) != 36 || id[14] != '7' {
		return time.Time{}
	}
	milliseconds, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// replayed keeps the counts of asks and tokens, which run on from the parent's.
func (p *parser) replayed(line string, b *transcript.Builder) {
	if gjson.Get(line, "type").Str != "event_msg" || !gjson.Valid(line) {
		return
	}
	switch eventKind(line) {
	case "UserMessage", "user_message":
		text, _ := message(line)
		b.Ask(transcript.Ask{Text: text, At: p.replay.last, Replay: true})
	case "token_count":
		p.growth(gjson.Get(line, "payload.info.total_token_usage"))
	}
}

// rollBack takes back the latest asks that still stand.
func (p *parser) rollBack(count int, b *transcript.Builder) {
	if count <= 0 || len(p.Standing) == 0 {
		return
	}
	first := max(0, len(p.Standing)-count)
	b.Rewind(p.Standing[first], b.Asks)
	p.Standing = p.Standing[:first]
}
