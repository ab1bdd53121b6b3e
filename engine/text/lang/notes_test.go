package lang

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// TestPairs measures precision and recall. Run it with -v for the figures.
func TestPairs(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	type tally struct{ labelled, judged, right int }
	var tallies [2][3]tally
	count := 0
	for line := range strings.Lines(string(data)) {
		pair := strings.Split(strings.TrimSpace(line), " | ")
		if line[0] == '#' {
			continue
		}
		count++
		want, got, part := Verdict(strings.Index(".=!", pair[0])), Compare(pair[2], pair[1]), &tallies[map[bool]int{true: 1}[count%3 == 0]]
		part[want].labelled++
		part[got].judged++
		if got == want {
			part[got].right++
		} else if count%3 != 0 {
			t.Logf("judged %c: %s", ".=!"[got], strings.TrimSpace(line))
		}
		if got != Unrelated && !slices.ContainsFunc(Keys(pair[1]), func(key string) bool { return slices.Contains(Keys(pair[2]), key) }) {
			t.Errorf("the store would never compare: %s", line)
		}
	}
	for i, name := range []string{"tuning", "held out"} {
		for verdict, kind := range map[Verdict]string{Repeats: "duplicates", Contradicts: "conflicts"} {
			c := tallies[i][verdict]
			t.Logf("%s %s: precision %d/%d, recall %d/%d", name, kind, c.right, c.judged, c.right, c.labelled)
			if 100*c.right < 90*c.judged || 100*c.right < 70*c.labelled {
				t.Errorf("%s %s fell below 90%% precision or 70%% recall", name, kind)
			}
		}
	}
}

func TestNoise(t *testing.T) {
	for text, want := range map[string]bool{"": true, " … ": true, "Tests pass.": true, "All 214 tests passed": true, "Working on the cart": true, "fixed a typo": true,
		"Use pnpm": false, "Tests fail unless TZ is UTC": false, "使用标签": false} {
		if got := Noise(text) != ""; got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
