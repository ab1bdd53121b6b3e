package llm

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

const (
	retries     = 2
	firstWait   = 500 * time.Millisecond
	longestWait = 10 * time.Second
	maxReply    = 64 << 20
)

// transport gives both clients one policy. It repeats only what the server turned away, which costs
// nothing, and follows no redirect, which would take the key to another address.
type transport struct{}

func (transport) Do(request *http.Request) (*http.Response, error) {
	client := http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("it redirects to another address") },
	}
	for attempt := 0; ; attempt++ {
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		wait := firstWait << attempt
		if seconds, err := strconv.ParseFloat(response.Header.Get("Retry-After"), 64); err == nil {
			wait = time.Duration(min(seconds, 3600) * float64(time.Second))
		}
		turnedAway := response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
		if !turnedAway || attempt == retries || wait > longestWait || response.Header.Get("X-Should-Retry") == "false" {
			response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
			return response, nil
		}
		_ = response.Body.Close()
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(wait):
		}
		if request.GetBody != nil {
			request.Body, err = request.GetBody()
			if err != nil {
				return nil, err
			}
		}
	}
}
