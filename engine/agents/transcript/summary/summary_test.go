package summary

import (
	"reflect"
	"strings"
	"testing"

	"membridge/engine/memory"
)

func TestLinesAndJSONSayTheSame(t *testing.T) {
	want := memory.Checkpoint{
		Session:    "s1",
		Did:        "Added cards. See https://example.com",
		Decisions:  "Cents\nOne table",
		Highlights: []memory.Highlight{{File: "a.go", Note: "the model"}, {File: "b.go"}},
	}
	for _, input := range []string{
		"\uFEFFsession: s1\nDid: Added cards. See\nhttps://example.com\ndecisions:\n- Cents\n- One table\n" +
			"gotchas: None.\nhighlights: a.go - the model; b.go",
		`{"session": "s1", "did": "Added cards. See https://example.com", "decisions": ["Cents", "One table"],
			"highlights": [{"file": "a.go", "note": "the model"}, "b.go"]}`,
	} {
		if got, err := Parse(input); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestErrorsSayWhatToSend(t *testing.T) {
	for input, want := range map[string]string{
		"goal: x":                         `"did" is missing`,
		"I added cards":                   "`key: value`",
		"did: x\nmood: good":              "is not a field",
		"did: x\ngoal:":                   "is empty",
		"did: x\nts: lately":              "ISO time",
		`{"did": "x"`:                     "not valid",
		strings.Repeat("did: x\n", 1<<13): "over 32 KB",
	} {
		if _, err := Parse(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v", input, err)
		}
	}
}

func TestAStoredLineMayComeFromAnotherVersion(t *testing.T) {
	if got, ok := ParseStored(`{"mood": "good", "goal": "", "did": "x"}`); !ok || got.Did != "x" {
		t.Errorf("got %+v", got)
	}
	if _, ok := ParseStored(`{"goal": "x"}`); ok {
		t.Error("a summary needs a did")
	}
}

func TestTheFormThatWeAskForParses(t *testing.T) {
	_, form, _ := strings.Cut(Request("membridge summary add", "s1", false), "<<'EOF'\n")
	got, err := Parse(strings.TrimSuffix(form, "EOF"))
	if err != nil || got.Session != "s1" || len(got.Highlights) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}
