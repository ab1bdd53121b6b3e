package enginetest

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"

	"membridge/engine"
	"membridge/engine/capture"
	"membridge/engine/service/demo"
	"membridge/engine/service/hooks"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/storetest"
)

type Fields = map[string]any

// Fire sends a session's event to the hook and returns what the model would read.
func (m *Machine) Fire(s demo.Session, event string, more Fields) string {
	input := Fields{"hook_event_name": event, "session_id": s.ID, "cwd": s.Dir}
	if len(s.Turns) > 0 {
		input["transcript_path"] = m.SaveSession(s)
	}
	maps.Copy(input, more)
	output := hooks.Run(m.T.Context(), engine.Options{Home: m.Home, Notify: m.notify}, s.Tool, bytes.NewReader(storetest.Must(json.Marshal(input))))
	if len(output) == 0 {
		return ""
	}
	var reply struct {
		Reason             string
		HookSpecificOutput struct{ AdditionalContext string }
	}
	storetest.Check(json.Unmarshal(output, &reply))
	return reply.Reason + reply.HookSpecificOutput.AdditionalContext
}

func (m *Machine) Prompt(s demo.Session, text string) string {
	return m.Fire(s, "UserPromptSubmit", Fields{"prompt": text})
}

func (m *Machine) OpenFile(s demo.Session, file string) string {
	return m.Fire(s, "PostToolUse", Fields{"tool_name": "Read", "tool_input": Fields{"file_path": file}})
}

func (m *Machine) notify(title, body string) error {
	storetest.WriteFile(filepath.Join(m.Home, "notifications"), storetest.ReadFile(m.Home, "notifications")+title+": "+body+"\n")
	return nil
}

// StopTurn ends a session's turn. A hook on a busy machine may leave its work to the background, which this stands in for.
func (m *Machine) StopTurn(s demo.Session, more Fields) string {
	m.SaveSession(s)
	storetest.Must(m.Sync(m.T.Context(), pipeline.Request{AfterSession: s.ID}))
	return m.Fire(s, "Stop", more)
}

func (m *Machine) Summarise(text string) error {
	_, err := capture.AddSummary(engine.Options{Home: m.Home}, m.Shop, strings.NewReader(text))
	return err
}
