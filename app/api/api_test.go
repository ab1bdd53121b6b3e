package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
	"membridge/internal/testhome"
)

type client struct {
	*testing.T
	eng     *engine.Engine
	address Address
}

func serve(t *testing.T) client {
	t.Helper()
	testhome.Set(t, t.TempDir())
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv(PortVariable, "0")
	t.Setenv("MEMBRIDGE_NO_KEYCHAIN", "1")
	eng, err := engine.OpenDemo(t.Context(), engine.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = eng.Close() })
	address, err := Listen(t.Context(), eng, false)
	if err != nil {
		t.Fatal(err)
	}
	return client{t, eng, address}
}

// send makes a request such as "GET /api/feed". Headers are name, value, name, value.
func (c client) send(request, body string, headers ...string) (int, string) {
	c.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, c.address.origin()+path, strings.NewReader(body))
	if err != nil {
		c.Fatal(err)
	}
	r.Header.Set("Authorization", "Bearer "+c.address.Token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		c.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusOK && response.Header.Get("Content-Security-Policy") == "" {
		c.Errorf("%s has no CSP", request)
	}
	return response.StatusCode, string(text)
}

func TestGuard(t *testing.T) {
	c := serve(t)
	local := fmt.Sprint("localhost:", c.address.Port)
	readOnly := "Bearer " + c.address.ReadOnlyToken
	for _, test := range []struct {
		want    int
		request string
		headers []string
	}{
		{200, "GET /api/feed", nil},
		{200, "GET /api/feed", []string{"Host", local, "Origin", "http://" + local}},
		{401, "GET /api/feed", []string{"Authorization", ""}},
		{401, "GET /api/feed", []string{"Authorization", "Bearer "}},
		{401, "GET /api/feed", []string{"Authorization", "Bearer wrong"}},
		{401, "GET //api/feed", []string{"Authorization", ""}},
		{401, "GET /%61pi/feed", []string{"Authorization", ""}},
		{401, "GET /api/absent", []string{"Authorization", ""}},
		{403, "GET /api/feed", []string{"Host", fmt.Sprint("example.test:", c.address.Port)}},
		{403, "GET /", []string{"Host", "example.test"}},
		{403, "POST /api/sync", []string{"Origin", "http://example.test"}},
		{403, "POST /api/sync", []string{"Origin", "null"}},
		{200, "GET /api/feed", []string{"Authorization", readOnly}},
		{403, "POST /api/sync", []string{"Authorization", readOnly}},
		{403, "PATCH /api/settings", []string{"Authorization", readOnly}},
		{403, "DELETE /api/projects/storefront", []string{"Authorization", readOnly}},
	} {
		if got, body := c.send(test.request, "", test.headers...); got != test.want {
			t.Errorf("%s %q: got %d %s, want %d", test.request, test.headers, got, body, test.want)
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	c := serve(t)
	for _, test := range []struct {
		status              int
		request, body, says string
	}{
		{400, "GET /api/feed?limit=-1", "", `"field":"limit"`},
		{400, "GET /api/feed?after=nonsense", "", "cursor"},
		{400, "GET /api/changes", "", `"field":"since"`},
		{404, "GET /api/feed?project=absent", "", "absent"},
		{404, "GET /api/sessions/absent", "", "absent"},
		{404, "GET /api/absent", "", "no route"},
		{400, "PATCH /api/settings", `{"intervalSec":-1}`, `"field":"intervalSec"`},
		{400, "PATCH /api/settings", `{`, "JSON"},
		{400, "PUT /api/paused", `{}`, `"field":"paused"`},
		{400, "POST /api/projects", `{"path":"relative"}`, "full path"},
		{413, "POST /api/redact", strings.Repeat(" ", maxBody+1), "1 MiB"},
	} {
		if status, body := c.send(test.request, test.body); status != test.status ||
			!strings.Contains(body, test.says) {
			t.Errorf("%s: got %d %s, want %d with %s", test.request, status, body, test.status, test.says)
		}
	}
}

func TestFeedPagesCoverEveryEntryOnce(t *testing.T) {
	c := serve(t)
	seen := map[string]int{}
	for next := new(""); next != nil; {
		var page memory.Feed
		_, body := c.send("GET /api/feed?limit=5&after="+*next, "")
		if err := json.Unmarshal([]byte(body), &page); err != nil {
			t.Fatal(err)
		}
		for _, entry := range page.Entries {
			seen[entry.ID]++
			if seen[entry.ID] > 1 {
				t.Fatalf("%s came twice", entry.ID)
			}
		}
		next = page.Next
	}
	if status, _ := daemon.Status(t.Context(), c.eng.Env); len(seen) != status.Entries || len(seen) < 10 {
		t.Errorf("saw %d of %d entries", len(seen), status.Entries)
	}
}

func TestPollWakesOnAnotherEnginesChange(t *testing.T) {
	c := serve(t)
	other, err := engine.Open(engine.Options{Dir: c.eng.Dir()})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	since, _ := c.eng.Revision(t.Context())
	paused := make(chan error)
	go func() { paused <- pipeline.PauseAll(t.Context(), other.Env, true) }()
	_, body := c.send(fmt.Sprint("GET /api/changes?since=", since), "")
	var answer struct{ Revision int64 }
	_ = json.Unmarshal([]byte(body), &answer)
	if <-paused != nil || answer.Revision <= since {
		t.Errorf("got %s after revision %d", body, since)
	}
}

func TestAddressIsPrivateAndKeepsItsTokens(t *testing.T) {
	c := serve(t)
	again, err := Listen(t.Context(), c.eng, false)
	if err != nil || again.Token != c.address.Token || again.Token == again.ReadOnlyToken {
		t.Errorf("got %+v, %v after %+v", again, err, c.address)
	}
	if info, err := os.Stat(filepath.Join(c.eng.Dir(), addressFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	if _, body := c.send("GET /api/overview", ""); strings.Contains(body, again.Token) {
		t.Error("the overview holds the token")
	}
}

func TestBusyPortSaysWhatToDo(t *testing.T) {
	c := serve(t)
	t.Setenv(PortVariable, fmt.Sprint(c.address.Port))
	_, err := Listen(t.Context(), c.eng, false)
	text := fmt.Sprint(err)
	if !strings.Contains(text, fmt.Sprintf("port %d is busy", c.address.Port)) ||
		!strings.Contains(text, "--port") {
		t.Errorf("got %v", err)
	}
}
