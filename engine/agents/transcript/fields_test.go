package transcript

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzFields(f *testing.F) {
	for _, seed := range []string{`{}`, `{"a":1}`, `{ "a" : "x\\" , "b":"\"}", "c":[{"d":"]"},2], "e":null }`, `{"a":{"b":{}},"c":-1.5e3}`, `{"a":"open`, `{"`, `{"a":`, `{"":"\\\""}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, object string) {
		got := map[string]string{}
		Fields(object, func(key, raw string) bool {
			var decoded string
			_ = json.Unmarshal([]byte(`"`+key+`"`), &decoded)
			got[decoded] = raw
			return true
		})
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(object), &want) != nil {
			return
		}
		if _, whole := NewRecord(strings.TrimSpace(object)); !whole && want != nil {
			t.Fatalf("%s is whole", object)
		}
		for key, raw := range want {
			if got[key] != strings.TrimSpace(string(raw)) || len(got) != len(want) {
				t.Fatalf("%s: got %q", object, got)
			}
		}
	})
}
