package lang

import (
	"slices"
	"strings"
	"testing"

	"membridge/engine/memory"
)

func TestAsksThatLeanOnTheOneBefore(t *testing.T) {
	for ask, want := range map[string][2]bool{
		"Yes, run the tests":             {true, false},
		"Continue where you left off.":   {true, true},
		"go on":                          {true, true},
		"继续":                             {true, true},
		"continue with the login page":   {false, false},
		"fix the parser":                 {false, false},
		"":                               {false, false},
		strings.Repeat("yes please ", 9): {false, false},
	} {
		if got := [2]bool{IsFollowUp(ask), IsContinue(ask)}; got != want {
			t.Errorf("%q: got %v", ask, got)
		}
	}
}

func entry(session, ask, did string, files ...string) memory.Entry {
	return memory.Entry{Session: session, Ask: ask, Did: did, DidSource: memory.Harvested, Files: files}
}

func TestFollowUpsJoinTheirOwnSessionsWork(t *testing.T) {
	pieces := Fold([]memory.Entry{
		entry("a", "run the tests", "All tests pass"),
		entry("b", "yes", "Renamed it"),
		entry("a", "go ahead", "Added the page", "page.go", "plan.md"),
		entry("a", "Add a login page", "Here is a plan", "plan.md"),
		entry("a", "Explain the router", "It is a tree"),
	})
	var got []string
	for _, p := range pieces {
		got = append(got, strings.Join(append([]string{p.Lead.Ask, p.Outcome.Did, p.Last.Ask}, p.Files...), "|"))
	}
	want := []string{
		"Add a login page|Added the page|run the tests|plan.md|page.go",
		"yes|Renamed it|yes",
		"Explain the router|It is a tree|Explain the router",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASummaryOutlivesALaterAnswer(t *testing.T) {
	lead := entry("a", "Add a login page", "People can sign in", "page.go")
	lead.DidSource = memory.Distilled
	pieces := Fold([]memory.Entry{entry("a", "fix it", "Fixed a typo", "page.go"), lead})
	if len(pieces) != 1 || pieces[0].Outcome.Did != lead.Did {
		t.Errorf("got %+v", pieces)
	}
}
