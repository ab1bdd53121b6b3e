package chats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"membridge/engine/agents"
	"membridge/engine/agents/transcript"
)

// exported is a conversation in either format. Both are trees, since an ask can be edited and an answer retried.
type exported struct {
	// ChatGPT's fields.
	ID             string `json:"id"`
	ConversationID string `json:"conversation_id"`
	Title          string `json:"title"`
	CurrentNode    string `json:"current_node"`
	Created        stamp  `json:"create_time"`
	Mapping        map[string]struct {
		Parent  string
		Message struct {
			Author    struct{ Role string }
			Created   stamp `json:"create_time"`
			Recipient string
			Content   struct{ Parts []json.RawMessage }
			Metadata  struct {
				Hidden bool `json:"is_visually_hidden_from_conversation"`
			}
		}
	} `json:"mapping"`

	// claude.ai's fields.
	UUID        string `json:"uuid"`
	Name        string `json:"name"`
	CurrentLeaf string `json:"current_leaf_message_uuid"`
	Messages    []struct {
		UUID, Text, Sender string
		Parent             string `json:"parent_message_uuid"`
		Created            stamp  `json:"created_at"`
		Content            []struct{ Type, Text string }
	} `json:"chat_messages"`
}

type stamp time.Time

func (s *stamp) UnmarshalJSON(data []byte) error {
	*s = stamp(transcript.Time(gjson.ParseBytes(data)))
	return nil
}

type message struct {
	id, parent, role, text string
	at                     time.Time
}

func (e *exported) read() Conversation {
	c := Conversation{ID: cmp.Or(e.ConversationID, e.ID, e.UUID), Tool: agents.ChatGPT.ID, Title: e.Title + e.Name}
	tree, leaf := e.chatGPT()
	if e.Mapping == nil {
		c.Tool = agents.ClaudeAI.ID
		tree, leaf = e.claude()
	}
	var kept []message
	for m, ok := tree[leaf]; ok && len(kept) < len(tree); m, ok = tree[m.parent] {
		kept = append(kept, m)
	}
	b := &transcript.Builder{Place: transcript.Place{Session: c.ID}, Clock: time.Time(e.Created)}
	for _, m := range slices.Backward(kept) {
		switch m.role {
		case "user", "human":
			b.Ask(transcript.Ask{Key: m.id, Text: m.text, At: m.at})
		case "assistant":
			b.Answer(m.text)
			b.Touch(m.at)
		}
	}
	b.Close()
	c.Turns = b.Turns()
	if len(c.Turns) > 0 {
		c.Updated = c.Turns[len(c.Turns)-1].ActiveAt
	}
	return c
}

func (e *exported) chatGPT() (tree map[string]message, leaf string) {
	tree = map[string]message{}
	for id, node := range e.Mapping {
		m := message{id: id, parent: node.Parent, at: time.Time(node.Message.Created)}
		// What is addressed to a tool is not part of the conversation.
		if to := node.Message.Recipient; !node.Message.Metadata.Hidden && (to == "" || to == "all") {
			m.role = node.Message.Author.Role
		}
		var parts []string
		for _, part := range node.Message.Content.Parts {
			if text := gjson.ParseBytes(part); text.Str+text.Get("text").Str != "" {
				parts = append(parts, cmp.Or(text.Str, text.Get("text").Str))
			}
		}
		m.text = strings.Join(parts, "\n")
		tree[id] = m
		if leaf == "" || m.at.After(tree[leaf].at) {
			leaf = id
		}
	}
	return tree, cmp.Or(e.CurrentNode, leaf)
}

func (e *exported) claude() (tree map[string]message, leaf string) {
	tree = map[string]message{}
	for _, raw := range e.Messages {
		var parts []string
		for _, block := range raw.Content {
			if block.Type == "text" {
				parts = append(parts, block.Text)
			}
		}
		// Older exports are plain lists.
		tree[raw.UUID] = message{
			raw.UUID,
			cmp.Or(raw.Parent, leaf),
			raw.Sender,
			cmp.Or(strings.Join(parts, "\n\n"), raw.Text),
			time.Time(raw.Created),
		}
		leaf = raw.UUID
	}
	return tree, cmp.Or(e.CurrentLeaf, leaf)
}
