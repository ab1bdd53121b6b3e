package vscode

import (
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
)

// The kinds of line in a session's log.
const (
	initial = "0"
	set     = "1"
	push    = "2"
	remove  = "3"
)

// session is a chat as its log leaves it. Values stay encoded until they are wanted.
type session struct {
	version, id, title string
	created            gjson.Result
	requests           []*request
}

type request struct {
	fields   map[string]string
	response []transcript.Record
}

func (r *request) get(field string) gjson.Result { return gjson.Parse(r.fields[field]) }

// load reads either form: one object, or a log of changes to one. A half-written last line waits.
func load(text string, isLog bool) (*session, error) {
	s := &session{}
	if !isLog {
		s.begin(text)
		return s, s.check()
	}
	for line := range strings.Lines(text) {
		change, whole := transcript.NewRecord(strings.TrimSpace(line))
		if !whole {
			continue
		}
		switch change.Raw("kind") {
		case initial:
			s.begin(change.Raw("v"))
		case set, push, remove:
			s.apply(change)
		default:
			return nil, transcript.ErrUnrecognised
		}
	}
	return s, s.check()
}

func (s *session) check() error {
	switch s.version {
	case "":
		return transcript.ErrUnrecognised
	case "2", "3":
		return nil
	}
	return transcript.UnknownVersion(s.version)
}

func (s *session) begin(object string) {
	state, whole := transcript.NewRecord(object)
	if !whole || state.Raw("requests") == "" {
		return
	}
	*s = session{
		version: state.Raw("version"),
		id:      strings.Clone(state.Get("sessionId").Str),
		title:   state.Get("customTitle").Str,
		created: state.Get("creationDate"),
	}
	state.Records("requests", s.add)
}

func (s *session) add(record transcript.Record) {
	r := &request{fields: map[string]string{}}
	for _, field := range []string{"timestamp", "message", "confirmation", "result", "modelState", "isCanceled"} {
		r.fields[field] = record.Raw(field)
	}
	record.Records("response", r.add)
	s.requests = append(s.requests, r)
}

func (r *request) add(part transcript.Record) { r.response = append(r.response, part) }

// apply follows a change to the title, the list of requests, or a request's own field. Deeper ones hold nothing of ours.
func (s *session) apply(change transcript.Record) {
	path := change.Get("k").Array()
	switch {
	case len(path) == 1 && path[0].Str == "customTitle":
		s.title = change.Get("v").Str
	case len(path) == 1 && path[0].Str == "requests":
		s.requests = kept(s.requests, change)
		change.Records("v", s.add)
	case len(path) == 3 && path[0].Str == "requests" && path[1].Uint() < uint64(len(s.requests)):
		r := s.requests[path[1].Uint()]
		if path[2].Str != "response" {
			r.fields[path[2].Str] = change.Raw("v")
			return
		}
		r.response = kept(r.response, change)
		change.Records("v", r.add)
	}
}

// kept is what a change leaves of a list, before its own items are added.
func kept[T any](list []T, change transcript.Record) []T {
	if change.Raw("kind") != push {
		return nil
	}
	if from := change.Get("i"); from.Exists() && from.Uint() < uint64(len(list)) {
		return list[:from.Uint()]
	}
	return list
}
