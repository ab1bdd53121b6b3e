package lang

import "testing"

func TestWouldUndo(t *testing.T) {
	for _, c := range []struct {
		prompt, decision string
		want             bool
	}{
		{"Switch our database from Postgres to MySQL", "Stay on Postgres: we rely on JSONB", true},
		{"migrate off postgresql", "We decided to keep Postgres because reports need window functions", true},
		{"Replace Stripe with Adyen", "Payments go through Stripe", true},
		{"Let's move the API to GraphQL", "Use REST rather than GraphQL", true},
		{"Add a Postgres index on orders", "Stay on Postgres: we rely on JSONB", false},
		{"Read the totals from Postgres", "Stay on Postgres: we rely on JSONB", false},
		{"Move the button above the Stripe logo", "Payments go through Stripe", false},
		{"Remove the unused payments import", "Payments go through Stripe", false},
	} {
		if got := WouldUndo(c.prompt, c.decision); got != c.want {
			t.Errorf("%q against %q: %v", c.prompt, c.decision, got)
		}
	}
}
