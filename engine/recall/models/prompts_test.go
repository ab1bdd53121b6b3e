package models

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/recall/models/llm"
)

func TestFencedCodeIsNeverSent(t *testing.T) {
	for text, want := range map[string]string{
		"a\n```go\nprivate\n```\nb":    "a [code] b",
		"a ````\n```\nprivate\n```` b": "a [code] b",
		"a ~~~\nprivate":               "a [code]",
	} {
		if got := Prose(text, 100); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestALongConversationLosesItsMiddle(t *testing.T) {
	turns := make([]memory.Turn, 100)
	for i := range turns {
		turns[i].Ask = strings.Repeat("word ", 300)
	}
	texts := Turns(turns)
	if texts[0] == "" || texts[1] != "" || texts[99] == "" || len(strings.Join(texts, "")) > MaxText {
		t.Errorf("kept %d bytes, starting %.20q", len(strings.Join(texts, "")), texts[:2])
	}
}

func TestANoteNeedsEvidenceFromATurn(t *testing.T) {
	turns := []string{"User: hello", "User: Keep balances in cents\nChanged: money.go"}
	got, err := ReadExtraction(`{"notes": [
		{"text": "a", "turn": 1, "evidence": "keep  balances in cents", "files": ["money.go", "invented.go"]},
		{"text": "b", "turn": 2, "evidence": "nobody ever said this"},
		{"text": "c", "turn": 2, "evidence": "cents"}]}`, turns)
	if err != nil || len(got) != 3 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if got[0].Turn != 2 || !slices.Equal(got[0].Files, []string{"money.go"}) || got[1].Turn != 0 || got[2].Turn != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestARoadmapIsRedactedAndCannotStartWithAFlag(t *testing.T) {
	answer := `{"title": "Ship", "phases": [{"title": "One", "tasks": [
		{"title": "Pay", "size": "s", "tier": "` + CrossCheck + `", "prompt": "--flag private"}]}]}`
	plan, err := ReadRoadmap(answer, strings.NewReplacer("private", "hidden").Replace)
	if err != nil {
		t.Fatal(err)
	}
	task := plan.Phases[0].Tasks[0]
	if task.Size != "S" || !strings.HasPrefix(task.Prompt, "Task 1.1") || !strings.HasSuffix(task.Prompt, "--flag hidden") {
		t.Errorf("got %+v", task)
	}
}

func TestAnswersInAnotherFormAreRefused(t *testing.T) {
	for _, answer := range []string{"", "Sure!", "{}", `{"did": " ", "title": "x", "phases": [{}]}`} {
		_, summary := ReadSummary(answer)
		_, notes := ReadExtraction(answer, nil)
		_, roadmap := ReadRoadmap(answer, strings.Clone)
		for _, err := range []error{summary, notes, roadmap} {
			if !errors.Is(err, llm.ErrMalformed) {
				t.Errorf("%q: %v", answer, err)
			}
		}
	}
}
