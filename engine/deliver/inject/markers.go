package inject

import (
	"errors"
	"strings"
)

const bom = "\ufeff"

var (
	errMarkers = errors.New("its MemBridge markers are damaged or doubled")
	errNotText = errors.New("it is not UTF-8 text")
)

// markers are the two lines that enclose a block.
type markers struct{ begin, end string }

func markersNamed(name string) markers {
	return markers{"<!-- " + name + ":begin -->", "<!-- " + name + ":end -->"}
}

// place is where a block lies in a text: from its first marker's line to the end of its last marker.
type place struct {
	start, end int
	found      bool
	// openFence is set when the text ends inside a code fence.
	openFence bool
}

// find locates the block. Markers inside a code fence are the user's text.
func (m markers) find(text string) (place, error) {
	if strings.Contains(text, "\x00") {
		return place{}, errNotText
	}
	var at place
	inside, fence := false, ""
	offset := len(text) - len(strings.TrimPrefix(text, bom))
	for line := range strings.Lines(text[offset:]) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case trimmed == m.begin && !at.found:
			at.start, at.found, inside = offset, true, true
		case trimmed == m.end && inside:
			at.end, inside = offset+len(strings.TrimRight(line, "\r\n")), false
		case trimmed == m.begin || trimmed == m.end:
			return place{}, errMarkers
		case !inside:
			fence = fenceOpenedBy(trimmed)
		}
		offset += len(line)
	}
	if inside {
		return place{}, errMarkers
	}
	at.openFence = fence != ""
	return at, nil
}

func fenceOpenedBy(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// lineEnding is the ending of the first line of text.
func lineEnding(text string) string {
	if first, _, ok := strings.Cut(text, "\n"); ok && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// body is the text between the markers, or "".
func (m markers) body(text string) string {
	at, err := m.find(text)
	if err != nil || !at.found {
		return ""
	}
	_, inner, _ := strings.Cut(text[at.start:at.end], m.begin)
	inner, _, _ = strings.Cut(inner, m.end)
	return strings.TrimSpace(strings.ReplaceAll(inner, "\r\n", "\n"))
}

// put sets the block's body, and takes the block out when body is "".
//
// The line endings around a new block record how the file ended, so taking it out needs no other state.
func (m markers) put(text, body string) (string, error) {
	at, err := m.find(text)
	if err != nil || body == "" && !at.found {
		return text, err
	}
	eol := lineEnding(text[at.start:])
	if body == "" {
		return cutOut(text[:at.start], text[at.end:], eol), nil
	}
	body = strings.NewReplacer(m.begin, "", m.end, "", "\r", "", "\x00", "").Replace(strings.TrimSpace(body))
	for strings.Contains(body, m.begin) || strings.Contains(body, m.end) {
		body = strings.NewReplacer(m.begin, "", m.end, "").Replace(body)
	}
	block := m.begin + eol + strings.ReplaceAll(body, "\n", eol) + eol + m.end
	content := strings.TrimPrefix(text, bom)
	switch {
	case at.found:
		return text[:at.start] + block + text[at.end:], nil
	case content == "":
		return text + block + eol, nil
	case at.openFence:
		return text[:len(text)-len(content)] + block + eol + eol + content, nil
	case strings.HasSuffix(text, "\n"):
		return text + eol + block + eol, nil
	}
	return text + eol + block, nil
}

func cutOut(before, after, eol string) string {
	after, hadEnding := strings.CutPrefix(after, eol)
	if before == "" || before == bom {
		return before + strings.TrimPrefix(after, eol)
	}
	if shorter := strings.TrimSuffix(before, eol); !hadEnding && after == "" || strings.HasSuffix(shorter, "\n") {
		before = shorter
	}
	return before + after
}

func isBlank(text string) bool { return strings.TrimSpace(strings.TrimPrefix(text, bom)) == "" }
