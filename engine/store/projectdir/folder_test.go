package projectdir

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnEditDuringOurWriteSurvives(t *testing.T) {
	const block = "\n<!-- membridge:begin -->\nCodex added the login form.\n<!-- membridge:end -->\n"
	for edited, want := range map[string]string{"one\ntwo\n": "one\n" + block + "two\n", "zero\none\n": "zero\none\n" + block} {
		path := filepath.Join(t.TempDir(), "CLAUDE.md")
		write := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		write("one\n")
		f, err := Open(filepath.Dir(path), false)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		f.beforeSwap = func() { write(edited); f.beforeSwap = nil }
		_, err = f.Edit("CLAUDE.md", 0o644, func(text string, _ bool) (string, bool, error) {
			text, err := BriefMarkers().Put(text, "Codex added the login form.")
			return text, true, err
		})
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("got %q, want %q, %v", got, want, err)
		}
	}
}
