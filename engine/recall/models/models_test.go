package models

import (
	"testing"

	. "membridge/engine/store/storetest"
)

func TestTheEnvironmentsKeyIsUsedOnlyOnRequest(t *testing.T) {
	w := NewWorld(t)
	w.Set("models.provider", "anthropic")
	t.Setenv("ANTHROPIC_API_KEY", "from-the-environment")
	Equal(t, Must(New(w.Env).Status(t.Context())).Ready, false)
	Equal(t, Must(New(w.Env).WithEnvironmentKey().Status(t.Context())).Ready, true)
}

func TestAKeyDoesNotFollowAChangeOfAddress(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Set("models.url", "https://first.invalid/v1")
	w.Set("models.provider", "openai")
	Check(w.Env.Secrets().Set(keyName("chat", "https://first.invalid/v1/"), "the key"))
	Equal(t, Must(New(w.Env).Status(t.Context())).HasKey, true)
	w.Set("models.url", "https://second.invalid/v1")
	Equal(t, Must(New(w.Env).Status(t.Context())).HasKey, false)
}
