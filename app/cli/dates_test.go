package cli

import (
	"testing"
	"time"
)

func TestNamedDays(t *testing.T) {
	wednesday := time.Date(2026, 12, 2, 15, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name  string
		ahead bool
		want  string
	}{
		{"today", false, "2026-12-02 00:00:00"},
		{"Yesterday", false, "2026-12-01 00:00:00"},
		{"MONDAY", false, "2026-11-30 00:00:00"},
		{"wednesday", false, "2026-12-02 00:00:00"},
		{"thu", false, "2026-11-26 00:00:00"},
		{"monday", true, "2026-12-07 00:00:00"},
	} {
		if day, ok := namedDay(c.name, wednesday, c.ahead); !ok || day.Format(time.DateTime) != c.want {
			t.Errorf("%s: got %v, want %s", c.name, day, c.want)
		}
	}
}
