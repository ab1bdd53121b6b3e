package transcript

import "testing"

func TestTheAskIsWhatThePersonTyped(t *testing.T) {
	for message, want := range map[string]string{
		"<task-notification>done</task-notification>\nSee its output file.":                   "",
		"<system-reminder>x</system-reminder><agent-notification>done</agent-notification>":   "",
		`<teammate-message teammate_id="a">Ready</teammate-message>`:                          "",
		"Operation stopped by hook: not on main":                                              "",
		"<system_instruction>Use the workspace.</system_instruction>\n\nCentre the logo":      "Centre the logo",
		"# Files mentioned by the user:\n## a.png\n## My request for Codex:\nCentre the logo": "Centre the logo",
	} {
		if got := typed(message); got != want {
			t.Errorf("%q gives %q", message, got)
		}
	}
}

func TestAPersonsOwnTagsStay(t *testing.T) {
	for _, message := range []string{
		"<div>Hi</div> is off centre",
		"<task>Centre the logo</task>",
		"Parse <teammate-message>a</teammate-message>",
	} {
		if got := typed(message); got != message {
			t.Errorf("%q gives %q", message, got)
		}
	}
}
