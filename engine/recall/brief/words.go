package brief

import (
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"

	"membridge/engine/store"
	"membridge/engine/store/projectdir"
	"membridge/engine/store/state"
	"membridge/engine/system/bom"
	"membridge/engine/system/git"
	"membridge/engine/text/plain"
)

const notesHeading = "## Notes from the user"

// Marks identify the lines of a generated text, without holding its words.
func Marks(generated string) (marks []uint32) {
	for line := range strings.Lines(generated) {
		marks = append(marks, mark(line))
	}
	return marks
}

func mark(line string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimSpace(line))) }

// UsersWords returns all that the user added to or changed in a file that was generated with these marks.
func UsersWords(file string, marks []uint32) string {
	above, notes, _ := strings.Cut(strings.ReplaceAll(bom.Trim(file), "\r\n", "\n"), notesHeading+"\n")
	var added strings.Builder
	for line := range strings.Lines(above) {
		if strings.TrimSpace(line) != "" && !slices.Contains(marks, mark(line)) {
			added.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return strings.TrimSpace(strings.TrimSpace(notes) + "\n" + added.String())
}

// WithUsersWords puts the user's words after a generated text.
func WithUsersWords(generated, words string) string {
	if words == "" {
		return generated
	}
	return strings.TrimLeft(generated+"\n"+notesHeading+"\n"+words+"\n", "\n")
}

// The files in .membridge that hold the user's own words.
const (
	HandoffFile = "handoff.md"
	ContextFile = "project-context.md"
)

// IsHandoffTracked reports whether git tracks a checkout's handoff, which may then be a stranger's.
func IsHandoffTracked(ctx context.Context, dir string) (bool, error) {
	return git.Tracks(ctx, dir, ".membridge/"+HandoffFile)
}

// IsHandoffUntracked reports whether git is known not to track it. If git fails, the answer is no.
func IsHandoffUntracked(ctx context.Context, dir string) bool {
	tracked, err := IsHandoffTracked(ctx, dir)
	return err == nil && !tracked
}

// HandoffWords is what the user has written in a checkout's handoff.
func HandoffWords(db *store.Store, dir string) (string, error) {
	data, err := projectdir.ReadOwn(dir, HandoffFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	records, err := db.Records(state.MarksOwner(dir))
	if err != nil {
		return "", err
	}
	var marks []uint32
	_ = json.Unmarshal(records[HandoffFile], &marks) // with no record, every line is the user's
	return UsersWords(string(data), marks), nil
}

// Paragraphs splits a text at its blank lines.
func Paragraphs(text string) []string {
	all := strings.Split(plain.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), "\n\n")
	return slices.DeleteFunc(all, func(p string) bool { return strings.TrimSpace(p) == "" })
}
