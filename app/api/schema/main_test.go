package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestFieldsAreDescribedAsTheyAreSent(t *testing.T) {
	definitions := apiSchema().Definitions
	for _, c := range []struct {
		owner, field, want string
		required           bool
	}{
		{"Entry", "project", `{"anyOf":[{"type":"string"},{"type":"null"}]}`, true},
		{"Entry", "state", `{"$ref":"#/$defs/State"}`, true},
		{"Entry", "remote", `{"type":"boolean"}`, false},
		{"Problem", "severity", `{"type":"string","enum":["error","warning"]}`, true},
		{"Project", "targets", `{"anyOf":[{"items":{"type":"string"},"type":"array"},{"type":"null"}]}`, true},
		{"NoteResult", "scope", `{"type":"string","enum":["project","user"]}`, false},
		{"SharedEntry", "checkpoint", `{"$ref":"#/$defs/Checkpoint"}`, false},
	} {
		object := definitions[c.owner]
		got, err := json.Marshal(object.Properties.Value(c.field))
		required := slices.Contains(object.Required, c.field)
		if err != nil || string(got) != c.want || required != c.required {
			t.Errorf("%s.%s is %s, required %t: %v", c.owner, c.field, got, required, err)
		}
	}
}

func TestTheTablesNameFieldsThatExist(t *testing.T) {
	definitions := apiSchema().Definitions
	check := func(key string) {
		owner, field, isField := strings.Cut(key, ".")
		if !isField {
			return
		}
		if object := definitions[owner]; object != nil {
			for name := range object.Properties.KeysFromOldest() {
				if strings.EqualFold(name, field) {
					return
				}
			}
		}
		t.Errorf("there is no field %s", key)
	}
	for key := range choices {
		check(key)
	}
	for key := range mayBeNil {
		check(key)
	}
	for key := range optional {
		check(key)
	}
}
