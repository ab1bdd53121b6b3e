package lang

import (
	"slices"
	"testing"
)

func TestANearRepeatIsSeenInAnyScript(t *testing.T) {
	for _, pair := range [][2]string{
		{"用 pnpm 安装依赖", "不要用 pnpm 安装依赖"},
		{"依存関係は pnpm で入れる", "依存関係は pnpm で入れない"},
		{"pnpm을 사용한다", "pnpm을 사용하지 않는다"},
		{"Используй pnpm", "Не используй pnpm"},
		{"ใช้ pnpm ติดตั้ง", "อย่าใช้ pnpm ติดตั้ง"},
		{"pnpm का उपयोग करें", "pnpm का उपयोग न करें"},
		{"استخدم pnpm للتثبيت", "لا تستخدم pnpm للتثبيت"},
		{"Utilise pnpm", "N'utilise pas pnpm"},
	} {
		if Compare(pair[0], pair[1]) == Unrelated || Compare(pair[1], pair[0]) == Unrelated {
			t.Errorf("judged unrelated: %q", pair)
		}
		if !slices.ContainsFunc(Keys(pair[0]), func(key string) bool { return slices.Contains(Keys(pair[1]), key) }) {
			t.Errorf("the store would never compare: %q", pair)
		}
	}
	for _, pair := range [][2]string{
		{"用 pnpm 安装依赖", "提交前运行全部测试"},
		{"依存関係は pnpm で入れる", "依存関係の更新は月曜日にまとめる"},
		{"Используй pnpm", "Используй тесты для миграций"},
	} {
		if Compare(pair[0], pair[1]) != Unrelated {
			t.Errorf("judged related: %q", pair)
		}
	}
}

func TestAPromptReopensADecisionByItsNames(t *testing.T) {
	for _, c := range []struct {
		prompt, decision string
		want             bool
	}{
		{"Switch our database from Postgres to MySQL", "Stay on Postgres: we rely on JSONB", true},
		{"把数据库从 postgresql 换成 MySQL", "Stay on Postgres: we rely on JSONB", true},
		{"Ersetze Stripe durch Adyen", "Payments go through Stripe", true},
		{"Let's move the API to GraphQL", "Use REST rather than GraphQL", true},
		{"Add a Postgres index on orders", "Stay on Postgres: we rely on JSONB", false},
		{"Read the totals from Postgres", "Stay on Postgres: we rely on JSONB", false},
		{"Move the button above the Stripe logo", "Payments go through Stripe", false},
		{"Remove the unused payments import", "Payments go through Stripe", false},
	} {
		if got := Reopens(c.prompt, c.decision); got != c.want {
			t.Errorf("%q against %q: %v", c.prompt, c.decision, got)
		}
	}
}
