package redact

import "testing"

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"Mail a.b@example.com today":                   "Mail [redacted:email] today",
		"Ring +44 20 7946 0958 or (415) 555-0132":      "Ring [redacted:phone-number] or [redacted:phone-number]",
		"Card 4242 4242 4242 4242.":                    "Card [redacted:payment-card].",
		"Pay GB82 WEST 1234 5698 7654 32 monthly":      "Pay [redacted:bank-details] monthly",
		"It is 078-05-1120":                            "It is [redacted:government-id]",
		"Ship it. The owner is on sick leave. Use Go.": "Ship it. [redacted:health]. Use Go.",
		"My salary is 91.5k":                           "[redacted:financial]",
	} {
		if got := MaskPersonal(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"Clone git@example.com:a/b.git and use logo@2x.png", "Since 2026-12-25 10:00 the host is 192.168.100.200, version 1.20.3",
		"The health check is at /healthz; technical debt is tracked", "Order 4242424242424241 at 1798212166629", "Use react@18.2.0"} {
		if found := FindPersonal(text); len(found) > 0 {
			t.Errorf("%q holds %v", text, found)
		}
	}
}
