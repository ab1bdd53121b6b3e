package mcp

import (
	"membridge/engine"
	"membridge/engine/memory"
)

type handOverInput struct {
	Tool    string `json:"tool" need:"yes" hint:"Such as codex or claude"`
	Session string `json:"session" hint:"Default: the task here"`
}

func (s *server) handOver(c call, in handOverInput) (string, error) {
	session, err := s.sessionToHandOver(c, in.Session)
	if err != nil {
		return "", err
	}
	handoff, err := s.engine.Handoffs().Get(c, engine.HandoffOptions{Project: projectOr(""), Session: session, Unlanded: true})
	if err != nil {
		return "", err
	}
	task, err := s.engine.Tasks().Get(c, handoff.Task)
	if err != nil {
		return "", err
	}
	if err := s.engine.Handoffs().OpenTerminal(c, in.Tool, handoff.Task); err != nil {
		return "", err
	}
	return "A terminal was opened to start that tool on task " + handoff.Task + ". Tell the user, and make no more edits.\n" +
		s.engine.Tasks().Describe([]memory.WorkTask{task.WorkTask}), nil
}

// sessionToHandOver reads the latest steps, which belong in the handoff. With no session named, it is the caller's own.
func (s *server) sessionToHandOver(c call, named string) (string, error) {
	if named != "" {
		_, err := s.engine.Sync(c, engine.SyncOptions{})
		return named, err
	}
	tool, inherited := c.agent()
	return s.engine.Handoffs().Asker(c, projectOr(""), tool, inherited)
}
