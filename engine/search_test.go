package engine_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
)

func searchWorld(t *testing.T) *world {
	w := newWorld(t)
	dated := w.session(claude, "march", 0, turn("Upgrade the database", "Upgraded."))
	dated.Start = time.Date(2025, 3, 10, 12, 0, 0, 0, time.UTC)
	w.sync(dated,
		w.session(claude, "deadlock", time.Hour, turn("Why does the export hang?", "Two jobs locked the database tables in opposite orders."), turn("Fix it", "Both lock invoices first.", "internal/export/nightly.go")),
		w.session(codex, "chinese", 2*time.Hour, turn("请修复登录页面的错误", "已经修复。")),
		w.session(codex, "limits", 3*time.Hour, demo.Turn{Ask: "Add a rate limit to validation", Answer: "Added.", Commands: []memory.Command{{Text: "terraform apply"}}}),
		w.session(codex, "scrambled", 4*time.Hour, turn("Limit the exchange rate, don't cache it", "Done.")))
	return w
}

func sessionsOf(found memory.SearchResults) string {
	var ids []string
	for _, result := range found.Results {
		ids = append(ids, *result.Session)
	}
	return strings.Join(ids, " ")
}

func TestSearch(t *testing.T) {
	w := searchWorld(t)
	for query, want := range map[string]string{
		"what was locking during exports?": "deadlock",
		`"rate limit"`:                     "limits",
		"登录":                               "chinese",
		"录登":                               "",
		"export/nightly.go":                "deadlock",
		"terraform":                        "limits",
		"terraf":                           "limits",
		"don't":                            "scrambled",
		"the database in March 2025":       "march deadlock",
		`" NEAR( * status: AND`:            "",
	} {
		if got := sessionsOf(w.search(query)); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	typo := w.search("valdiation")
	equal(t, []string{sessionsOf(typo), typo.Corrected}, []string{"limits", "validation"})
	equal(t, w.search("inovice").Corrected, "invoice")
	equal(t, w.search("hanging").Results[0].Parts[1], memory.SnippetPart{Text: "hang", Match: true})

	for want, filter := range map[string]memory.Filter{"march": {Until: time.Now().AddDate(0, 0, -2)}, "deadlock": {Since: time.Now().AddDate(0, 0, -2)}, "": {Tool: codex}} {
		equal(t, sessionsOf(must(w.Search(t.Context(), memory.SearchQuery{Text: "database", Filter: filter}))), want)
	}
}

func TestAnyTextIsAQuery(t *testing.T) {
	w := searchWorld(t)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, " ", "*", "OR", "(", "rate", "登", "\x00", "\xff", "\u0301", "İ"}))
	rapid.Check(t, func(rt *rapid.T) {
		if _, err := w.Search(t.Context(), memory.SearchQuery{Text: strings.Join(rapid.SliceOf(piece).Draw(rt, "query"), "")}); err != nil {
			rt.Fatal(err)
		}
	})
}
