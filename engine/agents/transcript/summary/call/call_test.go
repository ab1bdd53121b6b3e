package call

import (
	"math/rand"
	"slices"
	"strings"
	"testing"
)

func TestEveryFormGivesItsText(t *testing.T) {
	const lines, object = "goal: It's $5\ndid: Paid.", `{"did":"Said \"hi\"\nand left"}`
	for command, want := range map[string]string{
		"'/my home/bin/membridge' summary add <<'EOF'\n" + lines + "\nEOF":                    lines,
		"cd api && membridge --json summary add <<\"END\"\n" + object + "\nEND":               object,
		"membridge summary add <<EOF\n" + object + "\nEOF":                                    object,
		"cat <<'EOF' | \"$HOME/bin/membridge\" summary add\n" + lines + "\nEOF":               lines,
		"membridge summary add '" + object + "'":                                              object,
		"echo '" + object + "' | membridge summary add":                                       object,
		`printf 'goal: a\ndid: b\n' | membridge summary add`:                                  "goal: a\ndid: b",
		`printf '%s\n' 'goal: a' 'did: b' | membridge summary add`:                            "goal: a\ndid: b",
		`bash -lc "membridge summary add 'did: b'"`:                                           "did: b",
		"& 'C:/José M/membridge.exe' summary add @'\r\n" + lines + "\r\n'@":                   lines,
		"@'\n" + lines + "\n'@ | membridge summary add":                                       lines,
		"pwsh -NoProfile -Command & 'C:\\x\\membridge.exe' summary add @'\n" + lines + "\n'@": lines,
		`& 'C:\x\membridge.exe' summary add 'did: b'`:                                         "did: b",
		`echo "membridge summary add 'did: b'"`:                                               "",
		"cat >notes.md <<'X'\nmembridge summary add 'did: b'\nX":                              "",
		`membridge summary add "did: $outcome"`:                                               "",
		`membridge summary add 'did: b' --dir /other`:                                         "",
		`membridge summary add --help`:                                                        "",
		`other summary add 'did: b'`:                                                          "",
	} {
		texts, _ := InCommand(command)
		if got := strings.TrimSpace(strings.Join(texts, "|")); got != want {
			t.Errorf("%s\ngave %q", command, got)
		}
	}
}

func TestAQuotedHereDocumentKeepsAnyText(t *testing.T) {
	pieces := []string{`\`, `"`, `'`, "$x", "`", "\n", " ", "é", "$(", ")", "#", "|", "did: "}
	random := rand.New(rand.NewSource(1))
	for range 500 {
		text := "did: "
		for range random.Intn(12) {
			text += pieces[random.Intn(len(pieces))]
		}
		text += ".\n"
		if got, alone := InCommand("membridge summary add <<'EOF'\n" + text + "EOF"); !alone || !slices.Equal(got, []string{text}) {
			t.Fatalf("%q gave %q", text, got)
		}
	}
}
