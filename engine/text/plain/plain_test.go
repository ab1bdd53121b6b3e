package plain

import "testing"

func TestUnsafeCharactersGo(t *testing.T) {
	for _, c := range []struct{ text, lines, line, name string }{
		{"café 日本語 👩‍💻", "café 日本語 👩‍💻", "café 日本語 👩‍💻", "café 日本語 👩‍💻"},
		{" a\r\n\tb ", " a\n\tb ", "a b", " a???b "},
		{"\x1b[2Jred\a", "[2Jred", "[2Jred", "?[2Jred?"},
		{"a\u009b1m", "a1m", "a1m", "a?1m"},
		{"gpj\u202e.exe", "gpj.exe", "gpj.exe", "gpj?.exe"},
		{"\uFEFFhi \U000E0041 there", "hi  there", "hi there", "?hi ? there"},
	} {
		got := [3]string{Lines(c.text), Line(c.text), Name(c.text)}
		if want := [3]string{c.lines, c.line, c.name}; got != want {
			t.Errorf("%q gave %q, want %q", c.text, got, want)
		}
	}
}
