package capture_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/capture"
	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

const claudeExport = "\uFEFF" + `[{"uuid":"c1","name":"Taxes","chat_messages":[
	{"uuid":"m1","sender":"human","text":"Round taxes how?","created_at":"2026-12-22T09:00:00.000000Z","parent_message_uuid":"0"},
	{"uuid":"m2","sender":"assistant","text":"A retried answer.","parent_message_uuid":"m1"},
	{"uuid":"m3","sender":"assistant","text":"Hmm. Per line.","content":[{"type":"thinking"},{"type":"text","text":"Per line."}],"parent_message_uuid":"m1"}]}]`

func TestChatExports(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	Must(Must(zipper.Create("export/conversations-000.json")).Write([]byte(ChatGPTExport)))
	Check(zipper.Close())
	for _, c := range [][3]string{{archive.String(), "g1", "[Cart design Holiday]"}, {claudeExport, "c1", "[Taxes]"}} {
		options := capture.ChatOptions{Path: filepath.Join(w.Home, "export"), Project: w.Shop, IDs: []string{c[1]}}
		WriteFile(options.Path, c[0])
		var titles []string
		for _, chat := range Must(capture.Chats(t.Context(), w.Env, options)) {
			titles = append(titles, chat.Title)
		}
		once, twice := Must(w.ImportChats(t.Context(), options)), Must(w.ImportChats(t.Context(), options))
		if !capture.IsChatExport(options.Path) || fmt.Sprint(titles) != c[2] || once.NewEntries != 1 || twice.NewEntries != 0 {
			t.Errorf("%v, %+v, %+v", titles, once, twice)
		}
	}
	var got []string
	for _, e := range w.Entries() {
		got = append(got, e.Tool+": "+e.Ask+" "+e.Did)
	}
	if want := "claude-ai: Round taxes how? Per line.|chatgpt: Design a cart, password=[redacted:password] Keep totals in cents."; strings.Join(got, "|") != want {
		t.Error(got)
	}
}

func TestAWrongChatExportSaysWhatWasExpected(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	path := filepath.Join(w.Home, "conversations.json")
	for text, want := range map[string]string{"": "expected a ChatGPT", `{"a":1}`: "expected a ChatGPT", `[{"a":1}]`: "expected a ChatGPT", "PK\x03\x04cut": "expected a ChatGPT",
		ChatGPTExport[:len(ChatGPTExport)-20]: "damaged at conversation 2", ChatGPTExport[:len(ChatGPTExport)-1]: "download the export again"} {
		WriteFile(path, text)
		if _, err := w.ImportChats(t.Context(), capture.ChatOptions{Path: path, Project: w.Shop, IDs: []string{"g1"}}); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	if len(w.Entries()) > 0 {
		t.Error("something was stored")
	}
}

func TestPreviewOfACustomAdapter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	adapter := memory.CustomAdapter{ID: "mine", Dir: filepath.Join(w.Home, "logs"), Fields: memory.CustomFields{Project: "cwd", Timestamp: "at", Text: "say"}}
	if p := Must(capture.PreviewAdapter(t.Context(), w.Env, adapter)); len(p.Problems) != 1 || !strings.Contains(p.Problems[0].Message, adapter.Dir) {
		t.Errorf("%+v", p)
	}
	WriteFile(filepath.Join(adapter.Dir, "a.jsonl"), `{"cwd":"/p","at":1797843600,"say":"password=hunter2"}`+"\n{oops}\n")
	if p := Must(capture.PreviewAdapter(t.Context(), w.Env, adapter)); len(p.Entries) != 1 || p.Entries[0].Ask != "password=[redacted:password]" || p.Skipped != 1 || len(w.Entries()) > 0 {
		t.Errorf("%+v", p)
	}
}
