package models

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "membridge/engine/store/storetest"
)

func TestEachUseOfOneServerHasItsOwnKey(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"data":[{"id":"small"}]}`)
	}))
	defer server.Close()
	for removed, kept := range map[string]string{"embeddings": "chat", "chat": "embeddings"} {
		for _, fromOldRelease := range []bool{false, true} {
			w := NewWorld(t)
			w.Set("models.url", server.URL)
			w.Set("models.provider", "openai")
			w.Set("models.embeddings.url", server.URL)
			m := New(w.Env)
			if fromOldRelease {
				Check(w.Env.Secrets().Set(keyName("", server.URL), "kept-key"))
			} else {
				Check(m.SetKey(t.Context(), kept, "kept-key"))
				Check(m.SetKey(t.Context(), removed, "other-key"))
			}
			Check(m.SetKey(t.Context(), removed, ""))
			Equal(t, Must(m.savedKey(removed, server.URL)), "")
			Equal(t, Must(m.savedKey(kept, server.URL)), "kept-key")
		}
	}
}
