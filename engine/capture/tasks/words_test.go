package tasks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"membridge/engine/store"
)

func timelineOf(asks ...string) (s Timeline) {
	for _, ask := range asks {
		var turn store.TaskTurn
		turn.Ask = ask
		s.Turns = append(s.Turns, turn)
	}
	return s
}

func TestWordsThatFitAreWholeAndInOrder(t *testing.T) {
	long := "Add gift cards. " + strings.Repeat("The form has a field for the code. ", 20) + "That is all."
	got := timelineOf(long, "yes", "Don't commit", "Show the balance").Words(4000)
	if want := []string{long, "Don't commit", "Show the balance"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestConstraintsOutlastALongSession(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	filler := func() string { return strings.Repeat("The cart shows a total. ", random.IntN(300)) }
	for range 20 {
		asks := []string{"Add gift cards. " + filler() + "Never store the PIN. " + filler()}
		for i := range random.IntN(60) {
			asks = append(asks, fmt.Sprintf("Check coupon %d. %s", i, filler()))
		}
		asks = slices.Insert(asks, 1+random.IntN(len(asks)), filler()+"Leave invoices.sql alone.")
		room := 2000 + random.IntN(3000)
		text := "- " + strings.Join(timelineOf(append(asks, "Show the balance")...).Words(room), "\n- ") + "\n"
		for _, want := range []string{"Add gift cards.", "Never store the PIN.", "Leave invoices.sql alone.", "Show the balance"} {
			if !strings.Contains(text, want) || len(text) > room {
				t.Fatalf("%d bytes in a room of %d, and wanted %q:\n%s", len(text), room, want, text)
			}
		}
	}
}
