package inject

import (
	"strings"
	"testing"
)

// FuzzBlock checks that any body goes into any text, can be replaced, and comes out again leaving every byte as it was.
func FuzzBlock(f *testing.F) {
	for _, text := range []string{"", "a", "a\r\n", bom + "# Rules\n\n", "```\n<!-- membridge:begin -->\n", "<!-- membridge:end -->\n"} {
		f.Add(text, "- a line\n<!-- membridge:end -->\n```")
	}
	m := markersNamed("membridge")
	f.Fuzz(func(t *testing.T, text, body string) {
		if at, err := m.find(text); err != nil || at.found || strings.TrimSpace(body) == "" {
			return
		}
		with, err := m.put(text, body)
		if err != nil {
			t.Fatal(err)
		}
		replaced, err := m.put(with, "second")
		if err != nil || m.body(replaced) != "second" {
			t.Fatalf("%q could not be replaced: %q, %v", with, replaced, err)
		}
		if without, err := m.put(replaced, ""); err != nil || without != text {
			t.Fatalf("%q became %q: %v", text, without, err)
		}
	})
}
