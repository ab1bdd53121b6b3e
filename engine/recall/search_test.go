package recall_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func searchWorld(t *testing.T) *world {
	w := newWorld(t)
	dated := w.Session(Claude, "march", 0, Exchange("Upgrade the database", "Upgraded."))
	dated.Start = time.Date(2025, 3, 10, 12, 0, 0, 0, time.UTC)
	w.Import(dated,
		w.Session(Claude, "deadlock", time.Hour, Exchange("Why does the export hang?", "Two jobs locked the database tables in opposite orders."), Exchange("Fix it", "Both lock invoices first.", "internal/export/nightly.go")),
		w.Session(Codex, "chinese", 2*time.Hour, Exchange("请修复登录页面的错误", "已经修复。")),
		w.Session(Codex, "limits", 3*time.Hour, demo.Turn{Ask: "Add a rate limit to validation", Answer: "Added.", Commands: []memory.Command{{Text: "terraform apply"}}}),
		w.Session(Codex, "scrambled", 4*time.Hour, Exchange("Limit the exchange rate, don't cache it", "Done.")))
	return w
}

func TestSearch(t *testing.T) {
	t.Parallel()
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
		if got := SessionsOf(w.SearchFor(query)); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	typo := w.SearchFor("valdiation")
	Same(t, []string{SessionsOf(typo), typo.Corrected}, []string{"limits", "validation"})
	Same(t, w.SearchFor("inovice").Corrected, "invoice")
	Same(t, w.SearchFor("hanging").Results[0].Parts[1], memory.SnippetPart{Text: "hang", Match: true})

	for want, filter := range map[string]memory.Filter{"march": {Until: time.Now().AddDate(0, 0, -2)}, "deadlock": {Since: time.Now().AddDate(0, 0, -2)}, "": {Tool: Codex}} {
		Same(t, SessionsOf(Must(w.Search(t.Context(), memory.SearchQuery{Text: "database", Filter: filter}))), want)
	}
}

func TestAnyTextIsAQuery(t *testing.T) {
	t.Parallel()
	w := searchWorld(t)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, " ", "*", "OR", "(", "rate", "登", "\x00", "\xff", "\u0301", "İ"}))
	rapid.Check(t, func(rt *rapid.T) {
		if _, err := w.Search(t.Context(), memory.SearchQuery{Text: strings.Join(rapid.SliceOf(piece).Draw(rt, "query"), "")}); err != nil {
			rt.Fatal(err)
		}
	})
}
