package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Fields visits the members of a JSON object, with each value still encoded, until visit returns false.
// Unlike gjson's ForEach it decodes nothing and leaps from quote to quote, so tool output costs little to pass.
func Fields(object string, visit func(key, raw string) bool) {
	members(object, func(key, rest string) (int, bool) {
		end := valueEnd(rest)
		return end, visit(key, rest[:end])
	})
}

// From returns the text from the start of a nested member on, or "". It spares finding that member's end.
func From(object string, path ...string) string {
	for _, wanted := range path {
		outer := object
		object = ""
		members(outer, func(key, rest string) (int, bool) {
			if key == wanted {
				object = rest
				return 0, false
			}
			return valueEnd(rest), true
		})
	}
	return object
}

// members gives step each key with all that follows its colon, and learns from it how long the value is.
// It returns what follows the last member.
func members(object string, step func(key, rest string) (end int, more bool)) string {
	rest, ok := strings.CutPrefix(skipSpace(object), "{")
	for ok {
		rest = skipSpace(rest)
		if !strings.HasPrefix(rest, `"`) {
			break
		}
		key := rest[:stringEnd(rest)]
		rest, ok = strings.CutPrefix(skipSpace(rest[len(key):]), ":")
		if !ok {
			break
		}
		rest = skipSpace(rest)
		end, more := step(key[1:len(key)-1], rest)
		if !more {
			break
		}
		rest, ok = strings.CutPrefix(skipSpace(rest[end:]), ",")
	}
	return rest
}

// Record is a JSON object's members, found in one pass and decoded only when asked for.
type Record []struct{ key, raw string }

// NewRecord finds an object's members, and reports whether its strings and brackets all close.
func NewRecord(object string) (r Record, whole bool) {
	r, rest := firstRecord(object)
	return r, rest == "}"
}

// firstRecord reads the object with which text begins, and returns what follows its last member.
func firstRecord(text string) (Record, string) {
	r := make(Record, 0, 8)
	rest := members(text, func(key, rest string) (int, bool) {
		end := valueEnd(rest)
		r = append(r, struct{ key, raw string }{key, rest[:end]})
		return end, true
	})
	return r, rest
}

// Records visits each object in the list with which text begins, passing over each once.
func Records(text string, visit func(Record)) {
	rest, more := strings.CutPrefix(text, "[")
	for more {
		rest = skipSpace(rest)
		item, after := firstRecord(rest)
		if strings.HasPrefix(rest, "{") && strings.HasPrefix(after, "}") {
			visit(item)
			rest = after[1:]
		} else {
			rest = rest[valueEnd(rest):]
		}
		rest, more = strings.CutPrefix(skipSpace(rest), ",")
	}
}

// Records visits each object in a member that is a list.
func (r Record) Records(key string, visit func(Record)) { Records(r.Raw(key), visit) }

// Raw returns one member still encoded, or "".
func (r Record) Raw(key string) string {
	for _, member := range r {
		if member.key == key {
			return member.raw
		}
	}
	return ""
}

// Get decodes one member.
func (r Record) Get(key string) gjson.Result { return gjson.Parse(r.Raw(key)) }

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// stringEnd is the length of the string with which text begins, or of all the text if it is never closed.
func stringEnd(text string) int {
	for at := 1; ; {
		quote := strings.IndexByte(text[at:], '"')
		if quote < 0 {
			return len(text)
		}
		at += quote + 1
		slashes := 0
		for text[at-2-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}

// valueEnd is the length of the value with which text begins.
func valueEnd(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at += stringEnd(text[at:]) - 1
			if depth == 0 {
				return at + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth <= 0 {
				return at + 1 + depth
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return at
			}
		}
	}
	return len(text)
}
