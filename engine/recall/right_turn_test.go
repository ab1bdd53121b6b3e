package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/internal/enginetest"
)

func (w *world) asksFound(query string) (asks []string) {
	for _, result := range w.SearchFor(query).Results {
		asks = append(asks, result.Ask)
	}
	return asks
}

func TestRunningWordsOpenTheirTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const typed = "Could you move it to the top of the page"
	steered := Exchange("Tidy the footer", strings.Repeat("Tidied a rule. ", 200))
	steered.Steering = []memory.Steering{{Kind: "message", Text: "leave the links as they are"}}
	w.Import(
		w.Session(Claude, "typed", time.Hour,
			Exchange(typed, strings.Repeat("Changed a margin. ", 200)),
			Exchange("Page top", "The page has a top, and each move keeps the top on the page."),
			steered),
		w.Session(Claude, "echo", 2*time.Hour, Exchange("Recap", "You said: move it to the top of the page, and leave the links as they are.")))

	Same(t, w.asksFound("move it to the top of"), []string{typed, "Recap", "Page top"})
	Same(t, w.asksFound("leave the links as they are"), []string{"Tidy the footer", "Recap"})
}

func TestRunningWordsAreFoundAmongManySessions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 45 {
		w.SaveSession(w.Session(Claude, fmt.Sprint("s", i), time.Hour, Exchange("Cart total", "Total of each cart.")))
	}
	w.Import(w.Session(Claude, "long", time.Hour, Exchange("What is the total for my cart", strings.Repeat("Added it up. ", 200))))
	Same(t, *w.SearchFor("is the total for my cart").Results[0].Session, "long")
}

func TestTheUsersWordsOutrankAReplys(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	filler := strings.Repeat("Changed a margin. ", 100)
	w.Import(w.Session(Claude, "one", time.Hour,
		Exchange("Make the invoice show its currency", filler),
		Exchange("Go on", "One invoice. "+filler+"One currency."),
		Exchange("Add a footer", filler), Exchange("Add a header", filler), Exchange("Add a logo", filler)))
	Same(t, w.asksFound("currency invoice"), []string{"Make the invoice show its currency", "Go on"})
}

func TestASessionGivesAFewHits(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	turns := []demo.Turn{Exchange("Print a refund", "Done.")}
	for i := range 5 {
		turns = append(turns, Exchange(fmt.Sprint("Refund coupon ", i), "Done."))
	}
	w.Import(w.Session(Claude, "many", time.Hour, turns...), w.Session(Claude, "one", time.Hour, Exchange("Refund coupon fees", "Done.")))
	sessions := strings.Fields(SessionsOf(w.SearchFor("refund coupon")))
	slices.Sort(sessions)
	Same(t, sessions, []string{"many", "many", "many", "one"})
	Same(t, w.asksFound("refund print")[0], "Print a refund")
	Same(t, strings.Count(SessionsOf(w.SearchFor("refund print")), "many"), 1)
}

func TestJapaneseIsFoundInAnyWidth(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const noodles, server, comment = "ラーメンの記事を書いて", "ｻｰﾊﾞｰのＡＰＩ２を直して", "エラーのコメントとメールを消して"
	for i, ask := range []string{noodles, server, comment} {
		w.SaveSession(w.Session(Claude, fmt.Sprint("s", i), time.Hour, Exchange(ask, "完了しました。")))
	}
	w.Import()
	for query, want := range map[string]string{
		"ラーメン": noodles, "ﾗｰﾒﾝ": noodles, "ラーメンとカレー": noodles,
		"サーバー": server, "サーハ\u3099ー": server, "api2": server, "ＡＰＩ２": server,
	} {
		Same(t, w.asksFound(query), []string{want})
	}
	Same(t, w.SearchFor("サーバー").Results[0].Parts[0], memory.SnippetPart{Text: "ｻｰﾊﾞｰ", Match: true})
}

func TestASnippetOfATitleIsAsWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	turn := Exchange("Write the article", "Written.", "article.md")
	turn.Branch = "献立の一覧"
	w.Import(w.Session(Claude, "menu", time.Hour, turn))
	InOrder(t, w.SearchFor("献立").Results[0].Snippet, "献立の一覧")
}
