package transcript

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"membridge/engine/system/git"
)

func TestEachToolsArgumentsGiveTheSameLines(t *testing.T) {
	want, _ := git.HashLine("the edited line")
	for before, after := range map[string]string{
		"old_string": "new_string", "oldString": "newString", "old_str": "new_str",
		"TargetContent": "ReplacementContent",
	} {
		arguments := fmt.Sprintf(`{%q:"a line kept as is",%q:"a line kept as is\r\nthe edited line"}`, before, after)
		if got := Written(gjson.Parse(arguments)); !slices.Equal(got, []uint32{want}) {
			t.Errorf("%s gives %v", arguments, got)
		}
	}
}

func TestATurnsLinesAreBounded(t *testing.T) {
	var b Builder
	b.Ask(Ask{Text: "Generate it"})
	for i := range 2 * git.Most {
		b.Add(Patched(fmt.Sprintf("+++ b/a/long/file/name\n+generated line %d\n", i)))
	}
	header, _ := git.HashLine("++ b/a/long/file/name")
	if lines := b.Turns()[0].Lines; len(lines) != git.Most || slices.Contains(lines, header) {
		t.Errorf("%d lines", len(lines))
	}
}
