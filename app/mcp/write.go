package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"membridge/engine"
	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/hooks"
)

func (s *server) addWriteTools() {
	add(
		s,
		"remember",
		"Save what will still matter next week, one sentence a note. No secrets, personal data or passing status.",
		false,
		s.remember,
	)
	add(s, "manage_notes", "List, review or change notes.", false, s.manageNotes)
	add(
		s,
		"share_notes",
		"Preview an export or import, or write shareable notes into context files. Only the user can export or import.",
		false,
		s.shareNotes,
	)
	add(s, "send_to_session", "Message another live session.", false, s.send)
	add(s, "hand_over", "Only when the user asks: open another tool on this task, in a new terminal.", false, s.handOver)
	add(s, "inspect", "The notes' audit trail, or diagnostics.", true, s.inspect)
}

// agent is the client's id among our tools, or else "mcp", and its session.
func (c call) agent() (tool, session string) {
	name := ""
	if params := c.request.Session.InitializeParams(); params != nil && params.ClientInfo != nil {
		name = params.ClientInfo.Name
	}
	return cmp.Or(agents.OfClient(name), "mcp"), agents.InheritedSession()
}

func (s *server) notes(c call) engine.Notes { return s.engine.Notes().AsAgent(c.agent()) }

type noteFields struct {
	Text       string            `json:"text"`
	Kind       memory.NoteKind   `json:"kind" enum:"decision dead_end gotcha rule fact question"`
	Tags       []string          `json:"tags"`
	Files      []string          `json:"files"`
	Visibility memory.Visibility `json:"visibility" enum:"private shareable confidential" hint:"shareable waits for the user"`
}

func (f noteFields) input() memory.NoteInput {
	return memory.NoteInput{Text: f.Text, Kind: f.Kind, Tags: f.Tags, Files: f.Files, Visibility: f.Visibility}
}

type rememberInput struct {
	noteFields
	Notes   []noteFields `json:"notes" hint:"Several at once"`
	Project string       `json:"project"`
	Global  bool         `json:"global" hint:"For every project; waits for the user"`
}

func (s *server) remember(c call, in rememberInput) (string, error) {
	if in.Text != "" {
		in.Notes = append(in.Notes, in.noteFields)
	}
	var inputs []memory.NoteInput
	for _, fields := range in.Notes {
		input := fields.input()
		input.Project = projectOr(in.Project)
		input.Global = in.Global
		inputs = append(inputs, input)
	}
	results, err := s.notes(c).AddAll(c, inputs)
	return outcomes(results...), err
}

func outcomes(results ...memory.NoteResult) string {
	var lines []string
	for _, result := range results {
		switch {
		case result.Note == nil:
			lines = append(lines, "not saved: "+result.Reason)
		case result.Outcome == "conflict":
			lines = append(
				lines,
				fmt.Sprintf("conflict: %s would replace %s, and waits for the user to choose", result.ID, result.ConflictsWith),
			)
		case result.Outcome == "pending":
			lines = append(lines, "pending: "+result.ID+" waits for the user's review")
		default:
			lines = append(lines, result.Outcome+": "+result.ID)
		}
		if result.Note != nil && result.Visibility == memory.Shareable && !result.Confirmed {
			lines = append(lines, "It leaves this machine only once the user confirms it, in `membridge note review`.")
		}
	}
	return strings.Join(lines, "\n")
}

type manageInput struct {
	Action string `json:"action" need:"yes" enum:"list review approve reject update supersede retire set_visibility" hint:"review lists candidates and stale notes"`
	ID     string `json:"id" hint:"For approve and reject, may be: all"`
	noteFields
	Project string `json:"project"`
}

func noteLine(note memory.Note) string {
	whose := ""
	if note.Lesson != nil {
		whose = ", learned"
	} else if note.ByAgent() {
		whose = ", an agent's"
	}
	return fmt.Sprintf("%s %s, %s%s: %q", note.ID, note.Kind, note.Visibility, whose, cmp.Or(note.OwnWords(), note.Text))
}

func (s *server) manageNotes(c call, in manageInput) (string, error) {
	notes := s.notes(c)
	project := cmp.Or(projectOr(in.Project), ".")
	var result memory.NoteResult
	var lines []string
	var err error
	switch in.Action {
	case "list":
		listed, err := notes.List(
			c,
			memory.NoteQuery{
				Project:    project,
				Kind:       in.Kind,
				Tag:        strings.Join(in.Tags[:min(len(in.Tags), 1)], ""),
				Visibility: in.Visibility,
			},
		)
		for _, note := range listed {
			lines = append(lines, noteLine(note))
		}
		return cmp.Or(strings.Join(lines, "\n"), "No notes."), err
	case "review":
		waiting, err := notes.Review(c, project)
		for _, item := range waiting {
			lines = append(lines, strings.TrimSpace(item.Reason+" "+item.Note.Stale)+": "+noteLine(item.Note))
			if item.Other != nil {
				lines = append(lines, "  against "+noteLine(*item.Other))
			}
		}
		return cmp.Or(strings.Join(lines, "\n"), "Nothing to review."), err
	case "approve", "reject":
		return decide(c, notes, project, in)
	case "update":
		change := memory.NoteChange{}
		if in.Text != "" {
			change.Text = &in.Text
		}
		if in.Kind != "" {
			change.Kind = &in.Kind
		}
		if in.Tags != nil {
			change.Tags = &in.Tags
		}
		if in.Files != nil {
			change.Files = &in.Files
		}
		result, err = notes.Update(c, in.ID, change)
	case "supersede":
		result, err = notes.Supersede(c, in.ID, in.input())
	case "retire":
		if result, err = notes.Retire(c, in.ID); err == nil && result.Outcome != "pending" {
			return "retired: " + result.ID, nil
		}
	case "set_visibility":
		if in.Visibility == "" {
			return "", &memory.FieldError{Field: "visibility", Message: "is needed"}
		}
		result, err = notes.Update(c, in.ID, memory.NoteChange{Visibility: &in.Visibility})

	default:
		err = unknownAction()
	}
	return outcomes(result), err
}

func unknownAction() error {
	return &memory.FieldError{Field: "action", Message: "is not one of those in the tool's schema"}
}

// decide approves or rejects one note, or all of the agents' candidates that it may.
func decide(c call, notes engine.Notes, project string, in manageInput) (string, error) {
	ids := []string{in.ID}
	if in.ID == "all" {
		waiting, err := notes.Review(c, project)
		ids = nil
		if err != nil {
			return "", err
		}
		for _, item := range waiting {
			isFree := item.Reason == "suggested" && item.Note.ProjectID != ""
			if item.Note.ByAgent() && (isFree || item.Note.Status == memory.Pending && in.Action == "reject") {
				ids = append(ids, item.Note.ID)
			}
		}
	}
	if in.Action == "reject" {
		return fmt.Sprintf("Rejected %d.", len(ids)), notes.Reject(c, ids...)
	}
	if err := notes.Approve(c, ids...); err != nil {
		return "", err
	}
	var held []memory.NoteResult
	for _, id := range ids {
		if note, err := notes.Get(c, id); err == nil && note.Status == memory.Pending {
			held = append(held, memory.NoteResult{Note: &note, Outcome: "conflict"})
		}
	}
	return strings.TrimSpace(fmt.Sprintf("Approved %d.\n%s", len(ids)-len(held), outcomes(held...))), nil
}

type shareInput struct {
	Action  string   `json:"action" need:"yes" enum:"preview_export preview_import write_static"`
	Tags    []string `json:"tags"`
	Path    string   `json:"path" hint:"The bundle to preview"`
	Files   []string `json:"files" hint:"For write_static; default: the context files that exist"`
	Project string   `json:"project"`
}

func (s *server) shareNotes(c call, in shareInput) (string, error) {
	notes := s.notes(c)
	project := projectOr(in.Project)
	var lines []string
	switch in.Action {
	case "preview_export":
		outgoing, err := notes.PreviewExport(c, memory.ExportOptions{Project: cmp.Or(project, "."), Tags: in.Tags})
		for _, item := range outgoing {
			lines = append(lines, fmt.Sprintf("%s %v: %s", item.Action, item.Personal, noteLine(item.Note)))
		}
		return cmp.Or(
			strings.Join(lines, "\n"),
			"No note is shareable.",
		) + "\nThe user exports with `membridge note export`.", err
	case "preview_import":
		file, err := os.Open(in.Path)
		if err != nil {
			return "", &memory.FieldError{Field: "path", Message: "cannot be opened"}
		}
		defer file.Close()
		b, err := notes.PreviewImport(c, file, memory.ImportOptions{Project: project})
		for _, item := range b.Items {
			lines = append(lines, fmt.Sprintf("would be %s: %q", item.Outcome, item.Text))
		}
		return fmt.Sprintf(
			"From %q:\n%s\nThe user imports with `membridge note import`.",
			b.From,
			strings.Join(lines, "\n"),
		), err
	case "write_static":
		changes, err := notes.WriteStatic(c, memory.StaticOptions{Project: project, Files: in.Files})
		for _, change := range changes {
			lines = append(lines, change.Action+" "+change.Path)
		}
		return cmp.Or(
			strings.Join(lines, "\n"),
			"Nothing changed. Only shareable notes that the user has confirmed are written.",
		), err
	}
	return "", unknownAction()
}

type sendInput struct {
	Session string `json:"session" need:"yes"`
	Text    string `json:"text" need:"yes"`
}

func (s *server) send(c call, in sendInput) (string, error) {
	tool, _ := c.agent()
	return "It arrives at that session's next hook.", hooks.Send(c, s.engine.Env, in.Session, "another agent ("+tool+")", in.Text)
}

type inspectInput struct {
	Action string `json:"action" need:"yes" enum:"audit diagnostics"`
}

func (s *server) inspect(c call, in inspectInput) (string, error) {
	var report any
	var err error
	switch in.Action {
	case "audit":
		report, err = s.notes(c).Audit(c, 50)
	case "diagnostics":
		report, err = daemon.Diagnostics(c, s.engine.Env)
	default:
		err = unknownAction()
	}
	text, _ := json.Marshal(report)
	return string(text), err
}
