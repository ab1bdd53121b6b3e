package projectdir

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAWriterThatOpenedTheFileBeforeTheSwapIsNotLost(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "AGENTS.md")
	writer, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = writer.WriteString("first\n")
	f, err := Open(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	f.beforeSwap = func() {
		time.AfterFunc(20*time.Millisecond, func() {
			_, _ = writer.WriteString("late\n")
			_ = writer.Close()
		})
	}
	_, err = f.Edit("AGENTS.md", 0o644, func(text string, _ bool) (string, bool, error) { return "ours\n" + text, true, nil })
	if data, _ := os.ReadFile(path); err != nil || string(data) != "ours\nfirst\nlate\n" {
		t.Errorf("%q, %v", data, err)
	}
}
