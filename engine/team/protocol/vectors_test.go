package protocol

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"membridge/engine/memory"
)

// vectors is testdata/vectors.json, which frontend/src/web/vectors.test.ts reads too.
type vectors struct {
	Team string
	// Keys are the team's, newest first.
	Keys []struct {
		Epoch       int
		Key, Anchor string
	}
	Derived   map[string]string
	Envelopes []struct {
		Name, Envelope string
		Place          Place
		Revision       int64
		// Plain is empty for an envelope that must be refused.
		Plain string
	}
	Device  struct{ Member, Identity, Recipient, MAC string }
	Rosters []struct {
		Name, Anchor, Result string
		Roster               Roster
	}
	Rotation struct {
		Devices []Device
		Without string
		Reaches []string
	}
	Invite struct {
		Secret, URL, AnonKey, Code, ID, Token, TokenHash, SealedKey string
		Accepted, Refused                                           []string
	}
	RecoveryWithBackend struct {
		memory.Backend
		Code    string
		Refused []string
	}
	Recovery struct {
		Code              string
		Accepted, Refused []string
	}
}

func readVectors(t *testing.T) (vectors, Keyring) {
	t.Helper()
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var v vectors
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	ring := Keyring{Team: v.Team, Epoch: v.Keys[0].Epoch}
	for _, key := range v.Keys {
		ring.keys = append(ring.keys, keyFromHex(t, key.Key))
	}
	return v, ring
}

func keyFromHex(t *testing.T, text string) Key {
	t.Helper()
	key, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func expectText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestVectorsOfKeys(t *testing.T) {
	v, ring := readVectors(t)
	for i, key := range v.Keys {
		expectText(t, "anchor", ring.keys[i].Anchor(), key.Anchor)
	}
	for purpose, want := range v.Derived {
		expectText(t, purpose, hex.EncodeToString(ring.keys[0].derive(purpose)), want)
	}
}

func TestVectorsOfEnvelopes(t *testing.T) {
	v, ring := readVectors(t)
	for _, c := range v.Envelopes {
		t.Run(c.Name, func(t *testing.T) {
			if c.Plain == "" {
				if _, _, err := ring.Open(c.Place, c.Envelope); err == nil {
					t.Error("it opened")
				}
				return
			}
			// Nonces are random, so our own sealing is checked by opening it in the same way.
			for _, sealed := range []string{c.Envelope, ring.Seal(c.Place, c.Revision, json.RawMessage(c.Plain))} {
				plain, revision, err := ring.Open(c.Place, sealed)
				if err != nil || string(plain) != c.Plain || revision != c.Revision {
					t.Errorf("got %s at revision %d: %v", plain, revision, err)
				}
			}
		})
	}
}

func TestVectorsOfWrappedKeys(t *testing.T) {
	v, ring := readVectors(t)
	identity, err := age.ParseX25519Identity(v.Device.Identity)
	if err != nil {
		t.Fatal(err)
	}
	enrolled, err := ring.Enrol(v.Device.Member, v.Device.Recipient, "app")
	if err != nil {
		t.Fatal(err)
	}
	expectText(t, "mac", enrolled.MAC, v.Device.MAC)
	results := map[string]error{"unlocked": nil, "locked": ErrLocked, "untrusted": ErrUntrusted}
	for _, c := range v.Rosters {
		got, err := Unlock(v.Team, c.Roster, v.Device.Member, identity, c.Anchor)
		if !errors.Is(err, results[c.Result]) {
			t.Errorf("%s: got %v, want it %s", c.Name, err, c.Result)
		}
		if err == nil && !slices.EqualFunc(got.keys, ring.keys, slices.Equal) {
			t.Errorf("%s: got the keys %x", c.Name, got.keys)
		}
	}
}

func TestVectorsOfARotation(t *testing.T) {
	v, ring := readVectors(t)
	_, enrolled := ring.Rotate(v.Rotation.Devices, v.Rotation.Without)
	var reached []string
	for _, device := range enrolled {
		reached = append(reached, device.Recipient)
	}
	if !slices.Equal(reached, v.Rotation.Reaches) {
		t.Errorf("the new key went to %v", reached)
	}
}

func TestVectorsOfInvites(t *testing.T) {
	v, ring := readVectors(t)
	want := v.Invite
	invite := Invite{memory.Backend{URL: want.URL, AnonKey: want.AnonKey}, keyFromHex(t, want.Secret)}
	expectText(t, "code", invite.Link(), want.Code)
	expectText(t, "id", invite.ID(), want.ID)
	expectText(t, "token", invite.Token(), want.Token)
	expectText(t, "token's hash", invite.TokenHash(), want.TokenHash)
	opened, err := invite.OpenKey(v.Team, want.SealedKey)
	if err != nil || opened.Epoch != ring.Epoch || opened.Anchor() != ring.Anchor() {
		t.Errorf("the sealed key gave %+v: %v", opened, err)
	}
	for _, text := range want.Accepted {
		parsed, err := ParseInvite(text)
		if err != nil || parsed.Link() != want.Code {
			t.Errorf("%q gave %+v: %v", text, parsed, err)
		}
	}
	for _, text := range want.Refused {
		if _, err := ParseInvite(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestVectorsOfRecoveryCodes(t *testing.T) {
	v, _ := readVectors(t)
	for _, text := range v.Recovery.Accepted {
		recovery, err := ParseRecoveryCode(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		expectText(t, "recipient", recovery.Identity.Recipient().String(), v.Device.Recipient)
		expectText(t, "anchor", recovery.Anchor, v.Keys[0].Anchor)
		expectText(t, "code", recovery.Code(), v.Recovery.Code)
	}
	whole := v.RecoveryWithBackend
	recovery, err := ParseRecoveryCode(strings.ToLower(whole.Code))
	if err != nil || recovery.Backend != whole.Backend {
		t.Fatal(recovery.Backend, err)
	}
	expectText(t, "code", recovery.Code(), whole.Code)
	for _, text := range append(v.Recovery.Refused, whole.Refused...) {
		if _, err := ParseRecoveryCode(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
