package lang

import (
	"strings"
	"testing"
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
