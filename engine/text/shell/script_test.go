package shell

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A fixed seed keeps runs alike. -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestSteps(t *testing.T) {
	for command, want := range map[string]string{
		`A=1 env -u B C=2 timeout 5s go test "a b" 2>&1 | tail`: `[{["go" "test" "a b"] ["A=1"] ""} {["tail"] [] ""}]`,
		`bash -lc 'ls $HOME a\ b'`:                              `[{["ls" "$HOME" "a b"] [] ""}]`,
		"wc <<E && ls\nrm x\nE":                                 `[{["wc"] [] "rm x\n"} {["ls"] [] ""}]`,
		"ls\necho 'unclosed":                                    `[{["ls"] [] ""}]`,
		"ls; a\xff":                                             `[]`,
		"f() { rm x; } # rm y":                                  `[]`,
	} {
		var steps []string
		for _, step := range Steps(command) {
			steps = append(steps, fmt.Sprintf("{%q %q %q}", step.Words, step.Variables, step.Input))
		}
		if got := fmt.Sprint(steps); got != want {
			t.Errorf("%q gives %s", command, got)
		}
	}
}

func TestEveryStepOfAnyTextHasAProgram(t *testing.T) {
	pieces := strings.Split("a| |\n|;|&&|$(|)|(|\"|'|`|\\|<<E|\nE\n|<<<|${|}|sh -c |env |cat |echo |\xff|$((|[[ ", "|")
	rapid.Check(t, func(t *rapid.T) {
		command := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(pieces, "|"))).Draw(t, "pieces"), "")
		for _, step := range Steps(command) {
			if len(step.Words) == 0 {
				t.Fatalf("%q has an empty step", command)
			}
		}
	})
}

func TestDeepNestingIsCutShort(t *testing.T) {
	if steps := Steps(strings.Repeat("$(a ", 10000) + strings.Repeat(")", 10000)); len(steps) != maxSteps {
		t.Errorf("%d steps", len(steps))
	}
}
