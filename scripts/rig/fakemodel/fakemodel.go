// Package fakemodel is a server that speaks Anthropic's and OpenAI's APIs, errors included, in place of a paid model.
//
// The key "good-key" is accepted, and on OpenAI's routes so is none. GET /requests lists what was sent, and
// POST /fail/HOW makes later calls fail: credit, limit, overloaded, refusal, cutoff, invalid, hang, or none.
package fakemodel

import (
	"encoding/json"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Key is the one that works.
const Key = "good-key"

// Every answer reports this usage.
const (
	InputTokens  = 2000
	OutputTokens = 1000
)

// Request is one that the server was sent.
type Request struct {
	Path string `json:"path"`
	Body string `json:"body"`
}

// Server is an http.Handler. Its zero value gives a fixed, valid answer to each of our schemas.
type Server struct {
	// Embed, when set, replaces the embedding of a text.
	Embed func(text string) []float32
	// OnCall, when set, runs before each completion is answered.
	OnCall func()

	lock            sync.Mutex
	failure, answer string
	requests        []Request
}

// Fail makes later calls fail in some way.
func (s *Server) Fail(how string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.failure = how
}

// Answer sets the text of later completions. An empty one restores the fixed answers.
func (s *Server) Answer(text string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.answer = text
}

// Requests returns those sent since it was last called.
func (s *Server) Requests() []Request {
	s.lock.Lock()
	defer s.lock.Unlock()
	sent := append([]Request{}, s.requests...)
	s.requests = nil
	return sent
}

type object = map[string]any

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if how, ok := strings.CutPrefix(r.URL.Path, "/fail/"); ok {
		s.Fail(how)
		return
	} else if r.URL.Path == "/requests" {
		reply(w, http.StatusOK, s.Requests())
		return
	}
	data, _ := io.ReadAll(r.Body)
	s.lock.Lock()
	s.requests = append(s.requests, Request{r.URL.Path, string(data)})
	failure, answer := s.failure, s.answer
	s.lock.Unlock()

	body, anthropic := gjson.ParseBytes(data), r.Header.Get("Anthropic-Version") != ""
	key := r.Header.Get("X-Api-Key") + strings.TrimSpace(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer"))
	switch {
	case key != Key && (anthropic || key != ""):
		refuse(w, http.StatusUnauthorized, "authentication_error", "Incorrect API key provided: "+key)
	case failure == "credit" && anthropic:
		refuse(w, http.StatusBadRequest, "invalid_request_error",
			"Your credit balance is too low to access the Anthropic API.")
	case failure == "credit":
		refuse(w, http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota.")
	case failure == "limit":
		refuse(w, http.StatusTooManyRequests, "rate_limit_error", "Too many requests.")
	case failure == "overloaded":
		refuse(w, 529, "overloaded_error", "Overloaded")
	case failure == "hang":
		<-r.Context().Done()
	case r.URL.Path == "/v1/models":
		reply(w, http.StatusOK, object{
			"has_more": false,
			"data": []object{
				{"id": "claude-haiku-5-5", "display_name": "Claude Haiku 5.5"},
				{"id": "new-model", "display_name": "New Model"},
			},
		})
	case r.URL.Path == "/v1/embeddings":
		s.embeddings(w, body)
	case r.URL.Path == "/v1/messages" || r.URL.Path == "/v1/chat/completions":
		if s.OnCall != nil {
			s.OnCall()
		}
		complete(w, body, anthropic, failure, answer)
	default:
		refuse(w, http.StatusNotFound, "not_found_error", "No such route.")
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set("Retry-After", "0")
	reply(w, status, object{"type": "error", "error": object{"type": kind, "message": message}})
}

const roadmap = `{"title":"Gift cards","phases":[
{"title":"Foundations","tasks":[
 {"title":"Add the gift card table","size":"S","tier":"everyday","reason":"A plain migration.","prompt":"Add a gift_cards table with a code and a balance."},
 {"title":"Spend a balance safely","size":"M","tier":"hard","reason":"Two checkouts may race.","prompt":"Debit the balance in the order's transaction."}]},
{"title":"Release","tasks":[
 {"title":"Review the money paths","size":"S","tier":"cross-check","reason":"A second opinion on money.","prompt":"Review the gift card changes for double spending."}]}]}`

// fixedAnswer fits the schema that a request gives. Its note quotes the start of the first turn.
func fixedAnswer(body gjson.Result) string {
	properties := body.Get("output_config.format.schema.properties").Raw +
		body.Get("response_format.json_schema.schema.properties").Raw
	switch {
	case gjson.Get(properties, "phases").Exists():
		return roadmap
	case gjson.Get(properties, "lessons").Exists():
		return lessons(body.Get("messages.0.content.0.text").Str + body.Get("messages.1.content").Str)
	}
	return "No schema was given."
}

func complete(w http.ResponseWriter, body gjson.Result, anthropic bool, failure, answer string) {
	if answer == "" {
		answer = fixedAnswer(body)
	}
	stop, finish, refusal := "end_turn", "stop", ""
	switch failure {
	case "refusal":
		stop, answer, refusal = "refusal", "", "I cannot help with that."
	case "cutoff":
		stop, finish, answer = "max_tokens", "length", answer[:len(answer)/2]
	case "invalid":
		answer = `{"title":"Half a plan","phases":[{"title":"One","tasks":[{"title":"Guess","size":"XXL","tier":"magic"}]}]}`
	}
	if anthropic {
		reply(w, http.StatusOK, object{
			"type":        "message",
			"role":        "assistant",
			"model":       body.Get("model").Str,
			"stop_reason": stop,
			"content": []object{
				{"type": "thinking", "thinking": "", "signature": "s"},
				{"type": "text", "text": answer},
			},
			"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
		})
		return
	}
	reply(w, http.StatusOK, object{
		"choices": []object{
			{
				"finish_reason": finish,
				"message":       object{"role": "assistant", "content": answer, "refusal": refusal},
			},
		},
		"usage": object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
	})
}

// synonyms share a dimension, so that a test can tell a search by meaning from one by words.
var synonyms = [][]string{
	{"login", "signin", "authentication"},
	{"cart", "basket", "trolley"},
	{"slow", "latency", "sluggish"},
}

func embed(text string) []float32 {
	vector := make([]float32, 256)
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if at := slices.IndexFunc(synonyms, func(same []string) bool { return slices.Contains(same, word) }); at >= 0 {
			vector[at] += 5
		} else {
			vector[len(synonyms)+int(crc32.ChecksumIEEE([]byte(word))%250)]++
		}
	}
	return vector
}

func (s *Server) embeddings(w http.ResponseWriter, body gjson.Result) {
	of := embed
	if s.Embed != nil {
		of = s.Embed
	}
	var data []object
	for i, text := range body.Get("input").Array() {
		data = append(data, object{"index": i, "embedding": of(text.Str)})
	}
	reply(w, http.StatusOK, object{"data": data, "usage": object{"prompt_tokens": 10 * len(data)}})
}

var firstTurn = regexp.MustCompile(`(?s)## Task (\w+).*?\[(\w+)\] USER: ([^\n…]+)`)

// lessons describes a record's first task, and quotes its first turn.
func lessons(record string) string {
	found := firstTurn.FindStringSubmatch(record)
	if found == nil {
		return `{"lessons":[]}`
	}
	answer, _ := json.Marshal(object{
		"lessons": []object{{
			"kind": "decision", "text": "Keep prices in whole cents, because floats lose pennies.", "standing": false, "grants": false,
			"evidence": []object{{"entry": found[2], "quote": found[3]}},
		}},
		"tasks": []object{{"id": found[1], "title": "Keep the basket", "outcome": "Checkout now keeps the basket when a card expires."}},
	})
	return string(answer)
}
