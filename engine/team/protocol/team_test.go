package protocol

import (
	"errors"
	"strings"
	"testing"

	"filippo.io/age"
	"pgregory.net/rapid"

	"membridge/engine/memory"
)

func TestAnEnvelopeOpensOnlyInItsPlace(t *testing.T) {
	keys, place := NewKeyring("t"), Place{Kind: Entry, Project: "p", Author: "a", ID: "i"}
	sealed := keys.Seal(place, 7, Named{"x"})
	if plain, revision, err := keys.Open(place, sealed); string(plain) != `{"name":"x"}` || revision != 7 || err != nil {
		t.Fatal(string(plain), revision, err)
	}
	for _, moved := range []Place{{Note, "", "p", "a", "i"}, {Entry, "", "q", "a", "i"}, {Entry, "", "p", "b", "i"}, {Entry, "", "p", "a", "j"}} {
		if _, _, err := keys.Open(moved, sealed); err == nil {
			t.Errorf("it opened at %v", moved)
		}
	}
	for _, altered := range []string{strings.Replace(sealed, ".7.", ".8.", 1), strings.Replace(sealed, ".e1.", ".e0.", 1), "2" + sealed[1:], sealed[:12], ""} {
		if _, _, err := keys.Open(place, altered); err == nil {
			t.Errorf("%q opened", altered)
		}
	}
}

func TestRotationAndTrust(t *testing.T) {
	keys, identities := NewKeyring("t"), map[string]*age.X25519Identity{}
	enrol := func(ring Keyring, member string) Device {
		if identities[member] == nil {
			identities[member], _ = age.GenerateX25519Identity()
		}
		d, _ := ring.Enrol(member, identities[member].Recipient().String(), "app")
		d.Epoch = 2
		return d
	}
	forged := NewKeyring("t")
	old := keys.Seal(Place{Kind: Entry}, 1, "old")
	previous, devices := keys.Rotate([]Device{enrol(keys, "stays"), enrol(keys, "goes"), enrol(forged, "planted")}, "goes")
	if len(devices) != 1 {
		t.Fatalf("the new key went to %+v", devices)
	}
	devices[0].Epoch = 2
	roster := Roster{Epoch: 2, Previous: []string{previous}, Devices: devices}
	next, err := Unlock("t", roster, "stays", identities["stays"], keys.Anchor())
	if _, _, openErr := next.Open(Place{Kind: Entry}, old); err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	if _, err := Unlock("t", roster, "goes", identities["goes"], keys.Anchor()); !errors.Is(err, ErrLocked) {
		t.Error("the removed member:", err)
	}
	for name, offered := range map[string]Keyring{"the server's own key": forged, "the key before": keys} {
		roster.Devices = []Device{enrol(offered, "stays")}
		if _, err := Unlock("t", roster, "stays", identities["stays"], next.Anchor()); !errors.Is(err, ErrUntrusted) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestInvitesSurviveMailAndShowDamage(t *testing.T) {
	invite := Invite{memory.Backend{URL: "https://abc.supabase.co", AnonKey: "sb_publishable_x", WebURL: "https://team.example.com"}, NewKey()}
	link := invite.Link()
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(strings.Index(link, "#")+1, len(link)-2).Draw(t, "at")
		for _, pasted := range []string{"Join us: <" + link + "> today", link[:at] + "\r\n " + link[at:]} {
			if got, err := ParseInvite(pasted); err != nil || got.Token() != invite.Token() || got.Backend.URL != invite.Backend.URL {
				t.Fatal(pasted, err)
			}
		}
		for _, damaged := range []string{link[:at], link[:at] + link[at+1:]} {
			if _, err := ParseInvite(damaged); err == nil {
				t.Fatal("accepted", damaged)
			}
		}
	})
}

func TestUnsafeBackendsAreRefused(t *testing.T) {
	for backend, want := range map[memory.Backend]string{
		{URL: "http://abc.supabase.co", AnonKey: "k"}:                                    "HTTPS",
		{URL: "http://127.0.0.1.example.com", AnonKey: "k"}:                              "HTTPS",
		{URL: "abc", AnonKey: "k"}:                                                       "give an address",
		{URL: "https://abc.supabase.co", AnonKey: "sb_secret_x"}:                         "secret key",
		{URL: "https://abc.supabase.co", AnonKey: "a.eyJyb2xlIjoic2VydmljZV9yb2xlIn0.c"}: "secret key",
	} {
		if _, err := CheckBackend(backend); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", backend, err)
		}
	}
	if got, err := CheckBackend(memory.Backend{URL: " http://localhost:54321/rest/v1/\n", AnonKey: " k\r\n"}); err != nil || got.URL+got.AnonKey != "http://localhost:54321k" {
		t.Error(got, err)
	}
}

func TestNoAbsolutePathLeaves(t *testing.T) {
	l := NewLocaliser("/data/ana", []string{"/data/ana/shop", "/data/ana/shop/.trees/x", `C:\code\shop`})
	for text, want := range map[string]string{
		"Fix /data/ana/shop/src/a.js and (/data/ana/shop/.trees/x/b.js)":  "Fix src/a.js and (b.js)",
		"cd /data/ana/shop && ls /data/ana/shop2/x.txt":                   "cd . && ls …/x.txt",
		"see file:///etc/nginx/site.conf, ~/.ssh/config or /data/bo/n":    "see …/site.conf, …/config or …/n",
		`open C:\code\shop\a.go, C:/code/shop/b.go and D:\Users\ana\c.go`: "open a.go, b.go and …/c.go",
		"GET /api/orders at https://example.com/home/page, src/tmp/a.js":  "GET /api/orders at https://example.com/home/page, src/tmp/a.js",
		"Why?\n```js\nconst secretSauce = 1\n```\nThanks":                 "Why?\n[code]\nThanks",
	} {
		if got := l.Prose(text); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}
