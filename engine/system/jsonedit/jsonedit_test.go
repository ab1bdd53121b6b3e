package jsonedit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Document {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestEditsKeepCommentsAndLayout(t *testing.T) {
	set := func(path, raw string) func(*Document) error {
		return func(d *Document) error { return d.Set(strings.Split(path, "."), []byte(raw)) }
	}
	add := func(d *Document) error { return d.Append([]string{"a"}, []byte("2")) }
	drop := func(d *Document) error { d.Delete("b"); return nil }
	for _, c := range []struct {
		name, before, after string
		edit                func(*Document) error
	}{
		{"a value", `{"a": 1 /* why */}`, `{"a": 2 /* why */}`, set("a", "2")},
		{"a blank file", " ", "{\n  \"a\": 2\n}\n", set("a", "2")},
		{"tabs and CRLF", "{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"b\": 2\r\n}", set("b", "2")},
		{"a comment stays with its line", "{\n  \"a\": 1 // why\n}", "{\n  \"a\": 1, // why\n  \"b\": 2\n}", set("b", "2")},
		{"objects on the way", `{"a": 1}`, `{"a": 1, "b": {"c": 2}}`, set("b.c", "2")},
		{"the last of two names", `{"a": 1, "a": 1}`, `{"a": 1, "a": 2}`, set("a", "2")},
		{"a byte-order mark", "\uFEFF{\"a\": 1}", "\uFEFF{\"a\": 2}", set("a", "2")},
		{"a trailing comma", `{"a": [1,]}`, `{"a": [1, 2,]}`, add},
		{"the last member", `{"a": 1, "b": 2}`, `{"a": 1}`, drop},
		{"a missing member", `{"a": 1}`, `{"a": 1}`, drop},
	} {
		d := parse(t, c.before)
		if err := c.edit(d); err != nil || string(d.Bytes()) != c.after {
			t.Errorf("%s: got %q, %v", c.name, d.Bytes(), err)
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	const text = `{"a": 1}`
	d := parse(t, text)
	for name, err := range map[string]error{
		"a member of a number": d.Set([]string{"a", "b"}, []byte("2")),
		"adding to a number":   d.Append([]string{"a"}, []byte("2")),
		"broken JSON":          d.Set([]string{"a"}, []byte("{")),
	} {
		if err == nil || string(d.Bytes()) != text {
			t.Errorf("%s: got %q, %v", name, d.Bytes(), err)
		}
	}
}

func TestErrorsAndValuesHaveLines(t *testing.T) {
	for text, want := range map[string]string{"{\n\n\"a\" 1}": "line 3", "[]": "one JSON object"} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	d := parse(t, "{\n\"a\": [\n1,\n2 ]\n} // no line break")
	if d.Line("a", "1") != 4 || d.Line("a", "missing") != 2 {
		t.Errorf("lines %d and %d", d.Line("a", "1"), d.Line("a", "missing"))
	}
	if string(d.Get("a")) != "[1,2]" || d.Get("a", "2") != nil {
		t.Errorf("got %s", d.Get("a"))
	}
}

// handWritten makes an object with a "list", in one of the many layouts that people use.
func handWritten(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	eol, indent := pick("\n", "\r\n"), pick("  ", "    ", "\t")
	members := []string{`"list": ` + pick("[]", "[1]", "[1, 2,]", "["+eol+indent+indent+"1"+eol+indent+"]")}
	for i := range random.IntN(4) {
		members = append(members, fmt.Sprintf(`"key%d": %s`, i, pick("1", `"// text"`, "{}", `{ "a": null }`)))
	}
	random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	if random.IntN(4) == 0 {
		return "{" + strings.Join(members, ", ") + pick("", " ", ",") + "}"
	}
	text := pick("", "\uFEFF", "// top"+eol) + "{"
	for i, member := range members {
		comma := ","
		if i == len(members)-1 {
			comma = pick("", ",")
		}
		text += pick("", eol+indent+"/* above */") + eol + indent + member + comma + pick("", " // beside")
	}
	return text + eol + "}" + pick("", eol)
}

func TestDeleteUndoesAnAdditionByteForByte(t *testing.T) {
	const value = "{\n  \"ours\": true\n}"
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		before := handWritten(random)
		d := parse(t, before)
		path := []string{"added"}
		var err error
		if random.IntN(2) == 0 {
			err = d.Set(path, []byte(value))
		} else {
			var list []any
			if err := json.Unmarshal(d.Get("list"), &list); err != nil {
				t.Fatal(err)
			}
			path = []string{"list", fmt.Sprint(len(list))}
			err = d.Append(path[:1], []byte(value))
		}
		if err != nil {
			t.Fatal(err)
		}
		saved := parse(t, string(d.Bytes()))
		if string(saved.Get(path...)) != `{"ours":true}` || !json.Valid(saved.Standard()) {
			t.Fatalf("%q became %q", before, d.Bytes())
		}
		saved.Delete(path...)
		if string(saved.Bytes()) != before {
			t.Fatalf("%q became %q, and then %q", before, d.Bytes(), saved.Bytes())
		}
	}
}
