// Package chats reads the data exports of ChatGPT and claude.ai, one conversation at a time.
package chats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

// largestConversation bounds memory, whatever the size of the export.
const largestConversation = 128 << 20

// errNotAnExport says what was expected.
var errNotAnExport = errors.New("expected a ChatGPT or claude.ai data export: the zip, or the conversations.json inside it")

// Conversation is the branch of a chat that was kept.
type Conversation struct {
	ID, Tool, Title string
	Updated         time.Time
	Turns           []transcript.Turn
}

// IsExport looks at the start of a file, or at a zip's list of names. A manifest counts, so that Read can explain it.
func IsExport(name string) bool {
	found := false
	err := eachList(name, func(list io.Reader, _ int64) error {
		start, _ := io.ReadAll(io.LimitReader(list, startBytes))
		found = opens(start, "[", `"mapping"`) || opens(start, "[", `"chat_messages"`)
		return io.EOF
	})
	return found || errors.Is(err, errManifest)
}

// Read passes on each conversation that has an ask, with how far the reading has got.
func Read(name string, visit func(Conversation, memory.Progress) error) error {
	var before int64
	return eachList(name, func(list io.Reader, total int64) error {
		buffered := bufio.NewReader(list)
		if first, _, _ := buffered.ReadRune(); first != '\uFEFF' {
			_ = buffered.UnreadRune()
		}
		limited := &io.LimitedReader{R: buffered, N: largestConversation}
		decoder := json.NewDecoder(limited)
		if open, _ := decoder.Token(); open != json.Delim('[') {
			return errNotAnExport
		}
		for n := 1; decoder.More(); n++ {
			var raw exported
			err := decoder.Decode(&raw)
			if limited.N == 0 {
				return fmt.Errorf("conversation %d is over %d MB", n, largestConversation>>20)
			}
			if err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
				return fmt.Errorf("it is damaged at conversation %d (%w); download the export again", n, err)
			}
			if raw.Mapping == nil && raw.Messages == nil {
				return errNotAnExport
			}
			limited.N = largestConversation
			if conversation := raw.read(); len(conversation.Turns) > 0 {
				if err := visit(conversation, memory.Progress{Done: before + decoder.InputOffset(), Total: total}); err != nil {
					return err
				}
			}
		}
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("it is cut short (%w); download the export again", err)
		}
		before += decoder.InputOffset()
		return nil
	})
}

// opens reports whether the start of a JSON file has this bracket first, and then this key.
func opens(start []byte, bracket, key string) bool {
	start = bytes.TrimLeft(start, "\uFEFF \t\r\n")
	return bytes.HasPrefix(start, []byte(bracket)) && bytes.Contains(start, []byte(key))
}
