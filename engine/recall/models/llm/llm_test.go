package llm

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"membridge/engine/memory"
)

// complete asks a server that always answers the same, and counts the calls that it got.
func complete(t *testing.T, status int, body string) (Answer, int32, error) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.Header().Set("Retry-After", "0")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	defer server.Close()
	answer, err := OpenAI{URL: server.URL}.Complete(t.Context(), "model", Request{Name: "test", MaxTokens: 10})
	return answer, calls.Load(), err
}

func TestOnlyWhatWasTurnedAwayIsRepeated(t *testing.T) {
	for _, c := range []struct {
		status  int
		calls   int32
		message string
	}{
		{http.StatusUnauthorized, 1, "rejected the key"},
		{http.StatusNotFound, 1, "no such model"},
		{http.StatusTemporaryRedirect, 1, "redirects"},
		{http.StatusTooManyRequests, 3, "rate limit"},
		{http.StatusServiceUnavailable, 3, "overloaded"},
	} {
		_, calls, err := complete(t, c.status, `{"error": {"message": "bad key sk-private"}}`)
		said := fmt.Sprint(err)
		if calls != c.calls || !strings.Contains(said, c.message) || strings.Contains(said, "sk-private") {
			t.Errorf("%d: %d calls, %v", c.status, calls, err)
		}
	}
}

func TestTokensAreCountedWhateverTheAnswer(t *testing.T) {
	for _, c := range []struct {
		choice, json string
		err          error
	}{
		{`{"message": {"content": "Here: {\"a\": 1} Enjoy."}}`, `{"a": 1}`, nil},
		{`{"message": {"content": "{"}, "finish_reason": "length"}`, "", errCutOff},
		{`{"message": {"refusal": "No"}}`, "", errRefused},
		{"", "", ErrMalformed},
	} {
		body := `{"usage": {"prompt_tokens": 7, "completion_tokens": 3}, "choices": [` + c.choice + `]}`
		answer, _, err := complete(t, http.StatusOK, body)
		if !errors.Is(err, c.err) || answer != (Answer{JSON: c.json, Input: 7, Output: 3}) {
			t.Errorf("%s: %+v, %v", c.choice, answer, err)
		}
	}
}

func TestTheUsersPricesComeFirst(t *testing.T) {
	own := map[string]memory.Price{DefaultModel: {Input: 1, Output: 4}}
	if cost := CostOf(DefaultModel+"-20260101", own, 1e6, 5e5); cost.USD == nil || *cost.USD != 3 {
		t.Errorf("got %+v", cost)
	}
	if PriceOf(DefaultModel, nil) == nil || CostOf("unheard-of", own, 1, 1).USD != nil {
		t.Error("only a model in one of the tables has a price")
	}
}

func TestWhichAddressesStayOnThisMachine(t *testing.T) {
	for address, want := range map[string]bool{
		"http://localhost:11434/v1":    true,
		"http://[::1]/v1":              true,
		"http://localhost.example.com": false,
		"http://localhost@example.com": false,
		"":                             false,
	} {
		if IsLocal(address) != want {
			t.Errorf("%q: want %v", address, want)
		}
	}
}

func TestAModelThatRefusesTheOlderLimitGetsTheNewer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.Contains(string(body), `"max_tokens"`) || !strings.Contains(string(body), `"max_completion_tokens":10`) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}}`)
			return
		}
		fmt.Fprint(w, `{"choices": [{"message": {"content": "{}"}}]}`)
	}))
	defer server.Close()
	for _, model := range []string{"gpt-5", "not-released-yet"} {
		answer, err := OpenAI{URL: server.URL}.Complete(t.Context(), model, Request{Name: "test", MaxTokens: 10})
		if answer.JSON != "{}" || err != nil {
			t.Errorf("%s: %+v, %v", model, answer, err)
		}
	}
}

func TestOlderModelsThatTheSDKListsHavePrices(t *testing.T) {
	for _, model := range []string{
		anthropic.ModelClaudeHaiku4_5_20251001, anthropic.ModelClaudeSonnet4_6, anthropic.ModelClaudeSonnet5,
		anthropic.ModelClaudeOpus4_6, anthropic.ModelClaudeOpus4_8, anthropic.ModelClaudeMythos5_2,
	} {
		if PriceOf(model, nil) == nil {
			t.Errorf("%s has no price", model)
		}
	}
}
