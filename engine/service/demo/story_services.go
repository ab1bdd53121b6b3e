package demo

import (
	"time"

	"membridge/engine/memory"
)

func billing() []episode {
	return []episode{
		session(41*time.Minute, claude, "retry-webhooks",
			done("Retry failed Stripe webhooks with backoff, and park them after five attempts",
				"Each webhook's attempts are now recorded, and a failed one is retried with backoff and jitter.").
				adds("migrations/014_webhook_attempts.sql", "ALTER TABLE events ADD attempts int NOT NULL DEFAULT 0;").
				adds("internal/webhook/retry.go", "delay := jitter(time.Second << event.Attempts)").
				commits("Retry failed Stripe webhooks with backoff"),
			Turn{
				Ask:   "go on",
				State: memory.RateLimited,
				Todos: []memory.Todo{
					{Text: "Record attempts per event", Done: true},
					{Text: "Back off with jitter", Done: true},
					{Text: "Park events after five attempts"},
					{Text: "Fix TestRetryOrder"},
				},
			}.
				steered("message", "a 4xx needs no retry").
				adds("internal/webhook/retry.go", "if event.Attempts >= maxAttempts { return park(event) }").
				fails("go test ./internal/webhook/",
					"--- FAIL: TestRetryOrder (0.02s)\n    retry_test.go:48: got evt_2 first, want evt_1")),
		session(70*time.Minute, codex, trunk,
			done("Staging rejects our key. It is STRIPE_SECRET_KEY=sk_"+"test_4eC39HqLyjWDarjtT1demo00",
				"The key is fine: staging read it before the secrets were mounted. "+
					"Config now loads lazily, and start-up fails clearly when a secret is missing.").
				adds("internal/config/config.go", "var Load = sync.OnceValues(readMountedSecrets)").
				adds("deploy/staging.yaml", "mountPath: /run/secrets/billing").
				runs("go test ./...").
				commits("Load config after the secrets are mounted")),
		session(day+3*time.Hour, codex, trunk,
			done("Invoices for annual plans show the wrong tax for Portugal",
				"VAT is now taken from the customer's country on the invoice date, not the sign-up date. "+
					"Backfilled the affected invoices in a migration.").
				adds("internal/tax/vat.go", "country := customer.CountryOn(invoice.Date)").
				adds("internal/tax/vat_test.go", "func TestVATFollowsACustomerWhoMoves(t *testing.T) {").
				adds("migrations/013_fix_vat.sql", "UPDATE invoices SET vat = 23 WHERE country = 'PT';").
				runs("go test ./internal/tax/").
				commits("Take VAT from the country on the invoice date")),
		session(3*day, claude, trunk,
			done("Why does the nightly export deadlock?",
				"The export and the refund job locked invoices and payments in opposite orders. "+
					"Both now lock invoices first.").
				adds("internal/export/nightly.go", "lockInOrder(tx, invoices, payments)").
				adds("internal/refund/job.go", "lockInOrder(refund.Tx, invoices, payments)").
				runs("go test -race ./...").
				commits("Stop the nightly export from deadlocking")),
	}
}

func docs() []episode {
	probe := session(4*time.Hour, claude, trunk, done("Reply with OK if you can read this repository", "OK"))
	probe.scripted = true
	return []episode{
		session(3*time.Hour, claude, trunk,
			done("Write a migration guide for the v2 orders API",
				"Added the v2 migration guide, with a field-by-field table and before-and-after requests for pagination.").
				adds("content/guides/migrate-v2.md", "# Moving to version 2 of the orders API").
				adds("content/nav.json", `{ "guides": ["webhooks", "migrate-v2"] }`).
				commits("Add a migration guide for the v2 orders API")),
		probe,
		session(day+2*time.Hour, claude, trunk,
			done("Find out why the docs take four minutes to build",
				"Three of the four minutes go to redrawing the API diagrams, which are never cached. Nothing was changed.").
				runs("npm run build -- --profile")),
		session(6*day, codex, trunk,
			done("Check for broken links in CI", "CI now fails on a broken internal link. Fixed the eleven that it found.").
				adds(".github/workflows/links.yml", "run: npx linkinator dist --recurse").
				adds("content/guides/webhooks.md", "See [signatures](/guides/signatures) first.").
				commits("Check for broken links in CI")),
	}
}
