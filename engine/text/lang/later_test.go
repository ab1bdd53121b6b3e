package lang

import "testing"

func TestLaterWork(t *testing.T) {
	for ask, want := range map[string]string{
		"merge it, then do number 5":              "do number 5",
		"Commit this and then fix the footer.":    "fix the footer",
		"commit. then give me the command to run": "",
		"remove it, then push again":              "",
		"commit, then do a review":                "",
		"if it is slow then fix it":               "",
		"should we merge, then fix the footer?":   "",
	} {
		if got := LaterWork(ask); got != want {
			t.Errorf("%q: got %q, want %q", ask, got, want)
		}
	}
}
