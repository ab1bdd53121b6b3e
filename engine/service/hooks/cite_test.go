package hooks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestEarlierWorkIsCitedOnceInAnyLanguage(t *testing.T) {
	for name, c := range map[string]struct{ ask, did, again, other string }{
		"English": {
			"Refunds are rounded twice for gift cards", "Refunds now round once, in cents.",
			"Gift card refunds are still rounded twice", "Put a gift icon in the footer",
		},
		"German": {
			"Erstattungen für Gutscheine werden doppelt gerundet", "Erstattungen werden jetzt einmal gerundet.",
			"Erstattungen für Gutscheine werden wieder doppelt gerundet", "Ein Symbol für Gutscheine in die Fußzeile",
		},
		"Russian": {
			"Возврат по подарочной карте округляется дважды", "Теперь сумма округляется один раз.",
			"Возврат по подарочной карте снова округляется дважды", "Добавь значок на карте сайта",
		},
		"Japanese": {
			"商品券の返金額が二重に丸められる問題を修正してください", "返金額を一度だけ丸めるようにしました。",
			"商品券の返金額がまた二重に丸められています", "画面下部の色を修正してください",
		},
		"Chinese": {"礼品卡退款金额被重复舍入", "退款金额现在只舍入一次。", "礼品卡退款金额又被重复舍入了", "在页脚加一个礼品图标"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Import(w.Session(Codex, "old", 40*24*time.Hour, Exchange(c.ask, c.did, "refund/round.go")))
			Same(t, w.Prompt(w.Session(Claude, "other", 0), c.other), "")
			s := w.Session(Claude, "new", 0)
			InOrder(t, w.Prompt(s, c.again), "related earlier work", "membridge show", c.did, "refund/round.go")
			Same(t, w.Prompt(s, c.again), "")
			Same(t, w.Prompt(w.Session(Codex, "old", 0), c.again), "")
		})
	}
}

func TestALongPromptIsToldOfTheTurnThatChangedItsFile(t *testing.T) {
	w := newWorld(t)
	const ask = "Retry failed webhooks with jittered backoff"
	w.Import(
		w.Session(Codex, "api", 41*24*time.Hour, Exchange(ask, "Deliveries are retried five times.", "api/sender.go")),
		w.Session(Codex, "jobs", 40*24*time.Hour, Exchange(ask, "Deliveries are retried five times.", "jobs/queue.go")),
	)
	const plan = "Operators complain that nobody sees why webhooks failed. Record each of the retried deliveries in a ledger, " +
		"with its backoff and status, show them on the admin dashboard, and purge rows after ninety days. Begin in sender.go."
	InOrder(t, w.Prompt(w.Session(Claude, "new", 0), plan), "related earlier work", "api/sender.go")
}

func TestACitationIsAtMostAHundredTokens(t *testing.T) {
	const ask = "商品券の返金額が二重に丸められる"
	long := strings.Repeat("返金額の計算を見直しました、", 40)
	var files []string
	for i := range 6 {
		files = append(files, fmt.Sprint("返金/", strings.Repeat("丸め", 20), i, ".go"))
	}
	w := newWorld(t)
	w.Import(w.Session(Codex, "old", 40*24*time.Hour, Exchange(ask+long, long, files...)))
	turn := w.Prompt(w.Session(Claude, "a", 0), ask)
	w.Remember(memory.Gotcha, ask+long)
	note := w.Prompt(w.Session(Claude, "b", 0), ask)
	InOrder(t, turn, "related earlier work", "見直しました", "[返金/")
	InOrder(t, note, "gotcha", ask)
	for _, said := range []string{turn, note} {
		if memory.EstimateTokens(said) > 100 || !utf8.ValidString(said) {
			t.Errorf("%d tokens: %s", memory.EstimateTokens(said), said)
		}
	}
}

func TestNothingIsCitedFromAnotherProject(t *testing.T) {
	w := newWorld(t)
	const ask = "Refunds are rounded twice for gift cards"
	w.Import(w.Session(Codex, "old", 40*24*time.Hour, Exchange(ask, "Refunds now round once.", "round.go")))
	w.Remember(memory.Gotcha, ask)
	elsewhere := w.Session(Claude, "elsewhere", 0)
	elsewhere.Dir = w.Repo("blog")
	Same(t, w.Prompt(elsewhere, ask), "")
	InOrder(t, w.Prompt(w.Session(Claude, "here", 0), ask), "gotcha")
}

func TestAVeryShortFirstPromptIsOfferedStoppedWork(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Claude, "done", time.Hour, Exchange("Add login", "Added login.", "login.js")))
	Same(t, w.Prompt(w.Session(Codex, "early", 0), "weiter"), "")
	w.Import(w.Session(Claude, "limited", time.Minute,
		demo.Turn{Ask: "Add order history", State: memory.RateLimited, Files: []string{"orders.js"}}))
	for _, prompt := range []string{"weiter", "продолжай", "続きをお願いします", "계속해 줘", "devam et", "ทำต่อ"} {
		s := w.Session(Codex, prompt, 0)
		InOrder(t, w.Prompt(s, prompt), "if the user means to continue", "membridge continue", "Add order history")
		Same(t, w.Prompt(s, prompt), "")
	}
	for _, prompt := range []string{"/review", "Ändere die Fußzeile", "画面下部の色を青に変更してください"} {
		Same(t, w.Prompt(w.Session(Codex, prompt, 0), prompt), "")
	}
}

func TestNotesThatNearlyRepeatWaitInAnyScript(t *testing.T) {
	w := newWorld(t)
	w.Remember(memory.Rule, "用 pnpm 安装依赖")
	opposite := Must(w.Notes().Add(t.Context(), memory.NoteInput{Project: w.Shop, Kind: memory.Rule, Text: "不要用 pnpm 安装依赖"}))
	Same(t, opposite.Status, memory.Pending)
}

func TestALessonIsCitedByItsOtherWords(t *testing.T) {
	w := newWorld(t)
	const said = "金額は整数のセントで保存することにしました"
	w.Import(w.Session(Codex, "old", 40*24*time.Hour, Exchange(said, "了解しました。")))
	entry, no := w.Entries()[0], false
	Must(w.Notes().Learn(t.Context(), entry.ProjectID, Codex, []memory.LessonInput{{
		Kind: memory.Decision, Text: "金額は整数のセントで保存する", Standing: &no, Grants: &no,
		Words:    []string{"money", "amounts", "stored"},
		Evidence: []memory.Evidence{{Entry: entry.ID, Quote: said}},
	}}))
	s := w.Session(Claude, "new", 0)
	InOrder(t, w.Prompt(s, "How are money amounts stored?"), "decided here before", "整数のセント")
	Same(t, w.Prompt(s, "How are money amounts stored?"), "")
}
