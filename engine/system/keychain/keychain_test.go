//go:build unix

package keychain

import (
	"errors"
	"os"
	"testing"

	"github.com/zalando/go-keyring"
)

func setAndGet(t *testing.T, k Keychain, secret, where string) {
	t.Helper()
	if err := k.Set("key", secret); err != nil {
		t.Fatal(err)
	}
	if got, err := k.Get("key"); err != nil || got != secret || k.Where() != where {
		t.Errorf("got %q from the %s: %v", got, k.Where(), err)
	}
}

func TestWithNoKeychainASecretIsAPrivateFile(t *testing.T) {
	t.Setenv("MEMBRIDGE_NO_KEYCHAIN", "1")
	k := Keychain(t.TempDir())
	setAndGet(t, k, "secret", "file")
	if info, err := os.Stat(k.file("key")); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	setAndGet(t, k, "", "file")
}

func TestASecretLeavesItsFileOnceTheKeychainWorks(t *testing.T) {
	// The keychain is the library's own stand-in, which connects to nothing.
	keyring.MockInitWithError(errors.New("locked"))
	t.Setenv("MEMBRIDGE_NO_KEYCHAIN", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unused")
	k := Keychain(t.TempDir())
	setAndGet(t, k, "first", "file")
	keyring.MockInit()
	setAndGet(t, k, "second", "keychain")
	if got, err := Keychain(t.TempDir()).Get("key"); got != "" || err != nil {
		t.Errorf("another store got %q, %v", got, err)
	}
	setAndGet(t, k, "", "keychain")
}
