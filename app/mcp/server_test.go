package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/internal/testhome"
)

type client struct {
	*sdk.ClientSession
	t      *testing.T
	engine *engine.Engine
}

func connect(t *testing.T, write bool) client {
	testhome.Set(t, t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", t.TempDir())
	eng, err := engine.OpenDemo(t.Context(), engine.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = eng.Close() })
	return serve(t, eng, write)
}

func serve(t *testing.T, eng *engine.Engine, write bool) client {
	near, far := sdk.NewInMemoryTransports()
	if _, err := New(eng, write).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "claude-code"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client{session, t, eng}
}

// expect calls a tool and checks its answer. A wanted text that begins with "!" is an error.
func (c client) expect(tool, arguments, want string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	want, wantError := strings.CutPrefix(want, "!")
	if !strings.Contains(text, want) || result.IsError != wantError ||
		wantError && !strings.Contains(text, "diagnosticId") {
		c.t.Errorf("%s %s: want %q in:\n%s", tool, arguments, want, text)
	}
	return text
}

func TestReadOnlyListIsSmall(t *testing.T) {
	list, err := connect(t, false).ListTools(t.Context(), nil)
	data, _ := json.Marshal(list)
	if err != nil || len(list.Tools) != 7 || len(data) > 2400 {
		t.Fatalf("%d bytes: %v", len(data), err)
	}
	for _, tool := range list.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
}

func TestReadTools(t *testing.T) {
	c := connect(t, false)
	before, _ := c.engine.Revision(t.Context())
	c.expect("list_projects", `{}`, `"billing-api"`)
	c.expect("get_project_memory", `{"project":"storefront"}`, "Landed:\n- Move checkout validation into its own module")
	c.expect("get_project_memory", `{"project":"billing-api","file":"internal/tax/vat.go"}`, "VAT is now taken")
	c.expect("get_project_memory", `{"project":"billing-api","question":"why the deadlock?"}`, "opposite orders")
	c.expect("get_project_memory", `{"project":"nowhere"}`, "!no project is named")
	c.expect("get_recent_activity", `{"limit":2}`, "call again with after=")
	c.expect("search_memory", `{"query":"staging key"}`, "[redacted:")
	c.expect("search_memory", `{"q":"staging"}`, `!unknown field "q"`)
	c.expect("continue_task", `{"project":"billing-api"}`, "Park events after five attempts")
	c.expect("continue_task", `{"page":1}`, "[The end.]")
	if after, _ := c.engine.Revision(t.Context()); after != before {
		t.Error("a read-only tool wrote to the store")
	}
}

func TestReadOnlyClientsGetTheNotesAndTheWorktrees(t *testing.T) {
	c := connect(t, false)
	for _, note := range []memory.NoteInput{
		{Kind: memory.Fact, Text: "The wombat ledger closes at noon", Tags: []string{"ledger"}},
		{Kind: memory.Decision, Text: "Quokka invoices stay in euros"},
	} {
		note.Project = "billing-api"
		if _, err := c.engine.Notes().Add(t.Context(), note); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{"wombat", "Quokka"} {
		c.expect("get_project_memory", `{"project":"billing-api","question":"What do you know about this project?"}`, want)
		c.expect("search_memory", `{"project":"billing-api","query":"What do you know about this project?"}`, want)
		c.expect("get_project_memory", `{"project":"billing-api","list":"notes"}`, want)
	}
	for _, filter := range []string{`"kind":"fact"`, `"tag":"ledger"`} {
		if text := c.expect("get_project_memory", `{"project":"billing-api",`+filter+`}`, "wombat"); strings.Contains(text, "Quokka") {
			t.Errorf("%s gave:\n%s", filter, text)
		}
	}
	c.expect("get_project_memory", `{"project":"billing-api","kind":"rumour"}`, "!kind")
	c.expect("get_project_memory", `{"project":"billing-api","list":"worktrees"}`, "HEAD")
}

func TestAnAgentProposesSharingAndRetires(t *testing.T) {
	c := connect(t, true)
	said := c.expect(
		"remember",
		`{"project":"billing-api","text":"The wombat ledger closes at noon","visibility":"shareable"}`,
		"user confirms",
	)
	id := strings.Fields(said)[1]
	c.expect("manage_notes", `{"action":"review","project":"billing-api"}`, "share: "+id)
	c.expect("manage_notes", `{"action":"retire","id":"`+id+`"}`, "retired")
	c.expect("manage_notes", `{"action":"retire","id":"`+id+`"}`, "!only an active note")
}
