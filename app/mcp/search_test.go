package mcp

import (
	"strings"
	"testing"

	"membridge/engine/memory"
)

func TestSearchIsShortAndFiltersNotes(t *testing.T) {
	c := connect(t, false)
	const query = `{"project":"storefront","query":"gift cards"`
	if text := c.expect("search_memory", query+`}`, "turn "); memory.EstimateTokens(text) > 700 {
		t.Errorf("%d tokens:\n%s", memory.EstimateTokens(text), text)
	}
	if text := c.expect("search_memory", query+`,"kind":"decision"}`, "note "); strings.Contains(text, ", turn ") {
		t.Errorf("a turn among decisions:\n%s", text)
	}
	c.expect("search_memory", query+`,"tag":"no-such-tag"}`, "Nothing matches")
	c.expect("search_memory", query+`,"kind":"rumour"}`, "!kind")
}
