package mcp

import (
	"strings"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/store/projects"
)

func TestToolsCoverTheClientsProject(t *testing.T) {
	c := connect(t, true)
	note := memory.NoteInput{Project: "billing-api", Kind: memory.Rule, Text: "Never mention the okapi merger", Visibility: memory.Confidential}
	saved, err := c.engine.Notes().Add(t.Context(), note)
	if err != nil {
		t.Fatal(err)
	}
	here, err := projects.Get(t.Context(), c.engine.Env, "storefront")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CLAUDE_PROJECT_DIR", *here.Path)
	c = serve(t, c.engine, true)
	for _, call := range [][4]string{
		{"search_memory", `{"query":"deadlock"}`, "Nothing matches", "billing-api"},
		{"search_memory", `{"query":"deadlock merger","all_projects":true}`, "billing-api", "okapi"},
		{"search_memory", `{"query":"deadlock merger","project":"billing-api"}`, "billing-api", "okapi"},
		{"get_recent_activity", `{}`, "storefront", "billing-api"},
		{"get_recent_activity", `{"list":"tasks"}`, "storefront", "billing-api"},
		{"get_recent_activity", `{"list":"sessions"}`, "storefront", "billing-api"},
		{"get_recent_activity", `{"all_projects":true,"limit":15}`, "billing-api", "okapi"},
		{"get_project_memory", `{"project":"billing-api"}`, "MemBridge", "okapi"},
		{"get_project_memory", `{"project":"billing-api","list":"notes"}`, "", "okapi"},
		{"continue_task", `{"project":"billing-api"}`, "Park events", "okapi"},
		{"manage_notes", `{"action":"list","project":"billing-api"}`, "", "okapi"},
		{"manage_notes", `{"action":"retire","id":"` + saved.ID + `"}`, "!no note has the id", "okapi"},
	} {
		if text := c.expect(call[0], call[1], call[2]); strings.Contains(text, call[3]) {
			t.Errorf("%s %s gave:\n%s", call[0], call[1], text)
		}
	}
}
