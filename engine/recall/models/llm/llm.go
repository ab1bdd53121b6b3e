// Package llm calls models: Anthropic's, those of any server that speaks OpenAI's API, or the user's own agent's.
package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"membridge/engine/memory"
)

// Request asks for one JSON value that fits Schema.
type Request struct {
	Name, Instructions, Text string
	Schema                   map[string]any
	// MaxTokens bounds the answer, thinking included, and LikelyTokens is about what it takes.
	MaxTokens, LikelyTokens int64
}

// Answer is a model's reply. Its tokens are set even with an error, since they are still paid for.
type Answer struct {
	JSON          string
	Input, Output int64
}

// Client is a provider. Its errors are *Error, or the context's when that was cancelled.
type Client interface {
	Complete(ctx context.Context, model string, request Request) (Answer, error)
	Models(ctx context.Context) ([]memory.Model, error)
}

// Error is a failed call, in words for the user.
type Error struct {
	Message string
	// OfRequest is set when the server works, but this request came to nothing.
	OfRequest bool
	// TimedOut calls may be charged for, though no usage was reported.
	TimedOut bool
}

func (e *Error) Error() string { return e.Message }

var (
	errRefused = &Error{Message: "the model declined to answer; reword the request or choose another model", OfRequest: true}
	errCutOff  = &Error{Message: "the model's answer was cut off; ask for less, or choose another model", OfRequest: true}
	// ErrMalformed is an answer that does not fit its schema.
	ErrMalformed = &Error{
		Message:   "the model's answer was not in the form asked for; try again, or choose another model",
		OfRequest: true,
	}
)

// rejected explains an HTTP status. The server's own words are quoted only where they cannot be about a key.
func rejected(status int, said string) *Error {
	lower := strings.ToLower(said)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &Error{Message: "the provider rejected the key; check it, and save it again"}
	case status == http.StatusPaymentRequired || strings.Contains(lower, "credit balance") || strings.Contains(lower, "insufficient_quota"):
		return &Error{Message: "the account has no credit left; add some with the provider"}
	case status == http.StatusTooManyRequests:
		return &Error{Message: "the provider's rate limit was reached; try again in a minute"}
	case status == http.StatusNotFound:
		return &Error{
			Message: "the server has no such model or address; `membridge models list` shows its models, and most addresses end in /v1",
		}
	case status >= http.StatusInternalServerError:
		return &Error{Message: fmt.Sprintf("the provider is overloaded or failing (status %d); try again later", status)}
	}
	return &Error{Message: fmt.Sprintf("the provider refused the request (status %d): %.300s", status, said), OfRequest: true}
}

// unanswered explains a call that got no status, or no readable body.
func unanswered(err error) error {
	var failed *url.Error
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Message: "the model did not answer in time; try again", TimedOut: true}
	case errors.As(err, &failed):
		return &Error{Message: fmt.Sprintf("cannot reach the model's server (%v); check the address and the network", failed.Err)}
	}
	return &Error{Message: "the server's reply could not be read; check that the address is that of a model API"}
}

// IsLocal reports whether an address is on this machine, so that what is sent to it does not leave.
func IsLocal(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
