package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Get is the plain JSON at a path, or nil. An array's elements are named by their numbers.
func (d *Document) Get(path ...string) []byte {
	value := d.find(path)
	if value == nil {
		return nil
	}
	plain := hujson.Value{Value: value.Clone().Value}
	plain.Minimize()
	return plain.Pack()
}

func (d *Document) find(path []string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		value = member(value, key)
		if value == nil {
			return nil
		}
	}
	return value
}

// Set puts JSON at a path, making the objects on the way.
func (d *Document) Set(path []string, raw []byte) error {
	value, line, _, err := d.reach(path, bytes.Contains(raw, []byte("\n")))
	if err != nil {
		return err
	}
	return fill(value, raw, line)
}

// Append adds JSON to the array at a path, making the array if need be.
func (d *Document) Append(path []string, raw []byte) error {
	value, line, made, err := d.reach(path, true)
	if err != nil {
		return err
	}
	if made {
		value.Value = &hujson.Array{AfterExtra: line}
	}
	array, ok := value.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	var added hujson.Value
	makeRoom(items(value), item{&added, &added}, &array.AfterExtra)
	if err := fill(&added, raw, lastLine(added.BeforeExtra)); err != nil {
		return err
	}
	array.Elements = append(array.Elements, added)
	return nil
}

// Delete takes out the value at a path. It undoes, byte for byte, the Set or Append that added it.
func (d *Document) Delete(path ...string) {
	value, parent := d.find(path), d.find(path[:len(path)-1])
	if value == nil {
		return
	}
	all := items(parent)
	i := slices.IndexFunc(all, func(it item) bool { return it.last == value })
	comments := all[i].first.BeforeExtra
	comments = comments[:len(comments)-len(lastLine(comments))]
	if len(bytes.Trim(comments, " ")) == 0 {
		comments = nil
	}
	next := closing(parent)
	if i+1 < len(all) {
		next = &all[i+1].first.BeforeExtra
	} else if i > 0 && value.AfterExtra == nil {
		comments, all[i-1].last.AfterExtra = slices.Concat(all[i-1].last.AfterExtra, comments), nil
	} else if i > 0 && all[i-1].last.AfterExtra == nil {
		all[i-1].last.AfterExtra = hujson.Extra{}
	}
	// A line comment still needs the line break that ended it.
	if bytes.Contains(comments, []byte("//")) && !bytes.Contains(*next, []byte("\n")) {
		comments = all[i].first.BeforeExtra
	}
	*next = slices.Concat(comments, *next)
	switch container := parent.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

// reach finds or makes the value at a path, and gives the line break and indent that it sits after.
// With spread, new objects take several lines.
func (d *Document) reach(path []string, spread bool) (value *hujson.Value, line []byte, made bool, err error) {
	value = &d.root
	for i, key := range path {
		inner := member(value, key)
		made = inner == nil
		if made {
			object, ok := value.Value.(*hujson.Object)
			if !ok {
				return nil, nil, false, fmt.Errorf("%q is not an object", strings.Join(path[:i], "."))
			}
			added := hujson.ObjectMember{
				Name:  hujson.Value{Value: hujson.String(key)},
				Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
			}
			makeRoom(items(value), item{&added.Name, &added.Value}, &object.AfterExtra)
			added.Value.Value = (&hujson.Object{})
			if spread {
				*closing(&added.Value) = lastLine(added.Name.BeforeExtra)
			}
			object.Members = append(object.Members, added)
			inner = member(value, key)
		}
		for _, it := range items(value) {
			if it.last == inner {
				line = lastLine(it.first.BeforeExtra)
			}
		}
		value = inner
	}
	return value, line, made, nil
}

// fill sets a value. JSON of several lines is indented to fit its place.
func fill(value *hujson.Value, raw, line []byte) error {
	var compact bytes.Buffer
	if line != nil {
		raw = bytes.ReplaceAll(raw, []byte("\n"), line)
	} else if json.Compact(&compact, raw) == nil && bytes.Contains(raw, []byte("\n")) {
		raw = compact.Bytes()
	}
	parsed, err := hujson.Parse(raw)
	if err == nil {
		value.Value = parsed.Value
	}
	return err
}

// item is an object's member, from its name to its value, or an array's element.
type item struct{ first, last *hujson.Value }

func items(value *hujson.Value) []item {
	var all []item
	switch container := value.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			all = append(all, item{&container.Members[i].Name, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			all = append(all, item{&container.Elements[i], &container.Elements[i]})
		}
	}
	return all
}

// closing is the white space before a container's closing bracket.
func closing(value *hujson.Value) *hujson.Extra {
	if object, ok := value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &value.Value.(*hujson.Array).AfterExtra
}

// makeRoom lays out a new last item like its siblings.
func makeRoom(siblings []item, added item, end *hujson.Extra) {
	var indent []byte
	if n := len(siblings); n > 0 {
		indent, added.first.BeforeExtra = lastLine(siblings[n-1].first.BeforeExtra), hujson.Extra(" ")
		if siblings[n-1].last.AfterExtra != nil {
			added.last.AfterExtra = hujson.Extra{} // a trailing comma
		}
	}
	if line := lastLine(*end); line != nil {
		if indent == nil {
			indent = slices.Concat(line, []byte("  "))
		}
		// A comment after the last sibling stays with it.
		added.first.BeforeExtra, *end = slices.Concat((*end)[:len(*end)-len(line)], indent), line
	}
}

// lastLine is the line break and indent that end some white space, or nil if it ends otherwise.
func lastLine(extra []byte) []byte {
	i := bytes.LastIndexByte(extra, '\n')
	if i < 0 || len(bytes.TrimSpace(extra[i:])) > 0 {
		return nil
	}
	if i > 0 && extra[i-1] == '\r' {
		i--
	}
	return slices.Clone(extra[i:])
}
