package redact

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzRedactor checks that no surroundings hide a key, and that clipping keeps to its limit and to whole characters.
func FuzzRedactor(f *testing.F) {
	for _, around := range []string{"", "password=", `{"token": "`, "[redacted:x", "https://u:p@h/", "-----BEGIN PRIVATE KEY-----\n", "Authorization: Bearer", "é --key"} {
		f.Add(around, around, uint8(40))
	}
	r, _ := New(true, nil)
	const key = "ghp_" + "R7mK2xQ9vL4nT8wZ3cB6yH1jD5fG0sAePuXi"
	f.Fuzz(func(t *testing.T, before, after string, limit uint8) {
		text := before + " " + key + " " + after
		if strings.Contains(before+after, key[4:12]) {
			return
		}
		clipped := r.Clip(text, int(limit)+8).String()
		if strings.Contains(r.String(text)+clipped, key[4:12]) {
			t.Fatalf("the key survived in %q", text)
		}
		if len(clipped) > int(limit)+8 || utf8.ValidString(text) && !utf8.ValidString(clipped) {
			t.Fatalf("%q was clipped to %q", text, clipped)
		}
	})
}
