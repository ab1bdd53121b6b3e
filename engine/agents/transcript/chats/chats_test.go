package chats

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/memory"
)

// The first ask was edited, and the answer to the second called a tool.
const chatGPTExport = `[{"id": "c1", "title": "Trip", "current_node": "call", "mapping": {
	"old": {"message": {"author": {"role": "user"}, "create_time": 1770000000, "content": {"parts": ["Plan Rome"]}}},
	"new": {"message": {"author": {"role": "user"}, "create_time": 1770000001, "content": {"parts": ["Plan Oslo"]}}},
	"said": {"parent": "new", "message": {"author": {"role": "assistant"}, "content": {"parts": ["Go in June"]}}},
	"call": {"parent": "said", "message": {"author": {"role": "assistant"}, "recipient": "web", "content": {"parts": ["search"]}}}}}]`

const claudeExport = `[{"uuid": "empty", "chat_messages": []}, {"uuid": "c2", "name": "Soup", "chat_messages": [
	{"uuid": "1", "sender": "human", "text": "Which soup?", "created_at": "2026-02-01T10:00:00Z"},
	{"uuid": "2", "sender": "assistant", "content": [{"type": "thinking", "text": "Hm"}, {"type": "text", "text": "Leek"}]}]}]`

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "export")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// zipped takes names and texts by turns.
func zipped(t *testing.T, files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		file, err := archive.Create(files[i])
		if err != nil {
			t.Fatal(err)
		}
		_, _ = file.Write([]byte(files[i+1])) // to memory
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestOnlyTheKeptBranchIsRead(t *testing.T) {
	const trip, soup = "chatgpt|Trip|Plan Oslo|Go in June", "claude-ai|Soup|Which soup?|Leek"
	both := zipped(t, "x/conversations-0.json", chatGPTExport, "user.json", "{}", "x/conversations-1.json", claudeExport)
	portal := zipped(t, "Activity/Files_1.zip", "not read", "Activity/Conversations_1-chatgpt-0001.zip", both)
	for text, want := range map[string]string{
		chatGPTExport: trip, "\uFEFF" + claudeExport: soup, both: trip + "|" + soup, portal: trip + "|" + soup,
	} {
		path := save(t, text)
		var got []string
		err := Read(path, func(c Conversation, _ memory.Progress) error {
			got = append(got, c.Tool, c.Title)
			for _, turn := range c.Turns {
				got = append(got, turn.Ask, turn.Answer)
			}
			return nil
		})
		if err != nil || strings.Join(got, "|") != want || !IsExport(path) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": 1}`:                              "expected a ChatGPT",
		`[{"a": 1}]`:                            "expected a ChatGPT",
		zipped(t, "user.json", "{}"):            "expected a ChatGPT",
		zipped(t, "Conversations_1.zip", "cut"): "a zip inside it is damaged",
		chatGPTExport[:100]:                     "damaged at conversation 1",
	} {
		err := Read(save(t, text), func(Conversation, memory.Progress) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestAManifestSaysWhatToDownload(t *testing.T) {
	path := save(t, `{"data_files": [{"category": "conversations", "export_url": "https://example.com/private"}]}`)
	err := Read(path, func(Conversation, memory.Progress) error { return nil })
	if !IsExport(path) || err == nil || !strings.Contains(err.Error(), "conversations-000.zip") {
		t.Errorf("got %v", err)
	}
}
