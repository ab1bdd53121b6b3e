package engine_test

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
)

const chatGPTExport = `[{"id":"g1","title":"Cart design","create_time":1797843600.5,"current_node":"kept-answer","mapping":{
	"root":{"message":null,"parent":null},
	"hidden":{"parent":"root","message":{"author":{"role":"user"},"content":{"parts":["My profile"]},"metadata":{"is_visually_hidden_from_conversation":true}}},
	"dropped":{"parent":"hidden","message":{"author":{"role":"user"},"create_time":1797849999,"content":{"parts":["An edited-away ask"]}}},
	"kept":{"parent":"hidden","message":{"author":{"role":"user"},"create_time":1797843601,"content":{"parts":[{"asset_pointer":"x"},"Design a cart, password=hunter2"]}}},
	"tool":{"parent":"kept","message":{"author":{"role":"assistant"},"recipient":"python","content":{"parts":["print(1)"]}}},
	"kept-answer":{"parent":"tool","message":{"author":{"role":"assistant"},"recipient":"all","content":{"parts":["Keep totals in cents."]}}}}},
	{"id":"g2","title":"Holiday","mapping":{"a":{"parent":"a","message":{"author":{"role":"user"},"create_time":1797843500,"content":{"parts":["Where to?"]}}}}}]`

const claudeExport = "\uFEFF" + `[{"uuid":"c1","name":"Taxes","chat_messages":[
	{"uuid":"m1","sender":"human","text":"Round taxes how?","created_at":"2026-12-22T09:00:00.000000Z","parent_message_uuid":"0"},
	{"uuid":"m2","sender":"assistant","text":"A retried answer.","parent_message_uuid":"m1"},
	{"uuid":"m3","sender":"assistant","text":"Hmm. Per line.","content":[{"type":"thinking"},{"type":"text","text":"Per line."}],"parent_message_uuid":"m1"}]}]`

func TestChatExports(t *testing.T) {
	w := newWorld(t)
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	must(must(zipper.Create("export/conversations-000.json")).Write([]byte(chatGPTExport)))
	check(zipper.Close())
	for _, c := range [][3]string{{archive.String(), "g1", "[Cart design Holiday]"}, {claudeExport, "c1", "[Taxes]"}} {
		options := capture.ChatOptions{Path: filepath.Join(w.home, "export"), Project: w.shop, IDs: []string{c[1]}}
		w.write(options.Path, c[0])
		var titles []string
		for _, chat := range must(capture.Chats(t.Context(), w.Env, options)) {
			titles = append(titles, chat.Title)
		}
		once, twice := must(w.ImportChats(t.Context(), options)), must(w.ImportChats(t.Context(), options))
		if !capture.IsChatExport(options.Path) || fmt.Sprint(titles) != c[2] || once.NewEntries != 1 || twice.NewEntries != 0 {
			t.Errorf("%v, %+v, %+v", titles, once, twice)
		}
	}
	var got []string
	for _, e := range w.feed() {
		got = append(got, e.Tool+": "+e.Ask+" "+e.Did)
	}
	if want := "claude-ai: Round taxes how? Per line.|chatgpt: Design a cart, password=[redacted:password] Keep totals in cents."; strings.Join(got, "|") != want {
		t.Error(got)
	}
}

func TestAWrongChatExportSaysWhatWasExpected(t *testing.T) {
	w := newWorld(t)
	path := filepath.Join(w.home, "conversations.json")
	for text, want := range map[string]string{"": "expected a ChatGPT", `{"a":1}`: "expected a ChatGPT", `[{"a":1}]`: "expected a ChatGPT", "PK\x03\x04cut": "expected a ChatGPT",
		chatGPTExport[:len(chatGPTExport)-20]: "damaged at conversation 2", chatGPTExport[:len(chatGPTExport)-1]: "download the export again"} {
		w.write(path, text)
		if _, err := w.ImportChats(t.Context(), capture.ChatOptions{Path: path, Project: w.shop, IDs: []string{"g1"}}); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	if len(w.feed()) > 0 {
		t.Error("something was stored")
	}
}

func TestPreviewOfACustomAdapter(t *testing.T) {
	w := newWorld(t)
	adapter := memory.CustomAdapter{ID: "mine", Dir: filepath.Join(w.home, "logs"), Fields: memory.CustomFields{Project: "cwd", Timestamp: "at", Text: "say"}}
	if p := must(capture.PreviewAdapter(t.Context(), w.Env, adapter)); len(p.Problems) != 1 || !strings.Contains(p.Problems[0].Message, adapter.Dir) {
		t.Errorf("%+v", p)
	}
	w.write(filepath.Join(adapter.Dir, "a.jsonl"), `{"cwd":"/p","at":1797843600,"say":"password=hunter2"}`+"\n{oops}\n")
	if p := must(capture.PreviewAdapter(t.Context(), w.Env, adapter)); len(p.Entries) != 1 || p.Entries[0].Ask != "password=[redacted:password]" || p.Skipped != 1 || len(w.feed()) > 0 {
		t.Errorf("%+v", p)
	}
}
