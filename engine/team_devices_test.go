//go:build e2e

package engine_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/e2e/rig"
	"membridge/engine/memory"
	"membridge/engine/service/daemon"
)

func (m member) say(ask string) {
	m.use().sync(m.session(claude, ask, time.Minute, turn(ask, "Done.")))
}

// secondDevice returns another machine of the member's, and its id among their devices.
func (m member) secondDevice() (member, string) {
	link := must(m.Team().Invite(m.t.Context(), memory.InviteOptions{OwnDevice: true})).Link
	other := member{newWorld(m.t), m.Credentials}
	must(other.Team().Join(m.t.Context(), link, m.Credentials))
	devices := other.status().Teams[0].Devices
	return other, devices[slices.IndexFunc(devices, func(d memory.Device) bool { return d.This })].ID
}

// problems is what `status` and the icon go by.
func (m member) problems() (said string) {
	for _, p := range must(daemon.Status(m.t.Context(), m.Env)).Problems {
		if p.Code != "not_connected" { // no member has hooks
			said += p.Message + " " + p.Fix + "\n"
		}
	}
	return said
}

func TestTeamARemovedDeviceIsCutOff(t *testing.T) {
	for name, meanwhile := range map[string]func(*network, member){
		"awake": func(*network, member) {},
		"asleep until its token expired": func(n *network, _ member) {
			n.fault = func(w http.ResponseWriter, path string, deliver func() reply) bool {
				if !strings.HasSuffix(path, "mb_pull") || deliver().status == http.StatusOK {
					return false
				}
				http.Error(w, `{"code":"PGRST303","message":"JWT expired"}`, http.StatusUnauthorized)
				return true
			}
		},
		"after a second login": func(_ *network, laptop member) {
			check(laptop.Team().LogOut(t.Context()))
			must(laptop.Team().LogIn(t.Context(), laptop.Credentials))
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, n := t.Context(), newNetwork(t)
			ana, code := newTeam(t, n)
			ana.say("Price the zeppelin")
			laptop, id := ana.secondDevice()
			desktop, _ := ana.secondDevice()
			laptop.say("Written on the laptop")
			meanwhile(n, laptop)
			check(ana.use().Team().RemoveDevice(ctx, id))

			refused(t, laptop.use().Team().Delete(ctx), "device was removed")
			laptop.expectNowhere("zeppelin")
			equal(t, []any{laptop.asks(), laptop.status().Account}, []any{"Written on the laptop", (*memory.Account)(nil)})
			inOrder(t, laptop.problems(), "Team sync is off", "removed from Acme Rockets", "recovery code")
			equal(t, desktop.use().sync().Problems, nil)

			must(laptop.use().Team().Join(ctx, code, ana.Credentials))
			inOrder(t, laptop.asks(), "zeppelin")
			equal(t, laptop.problems(), "")
		})
	}
}

func TestTeamDevicesHaveNames(t *testing.T) {
	ana, _ := newTeam(t, newNetwork(t))
	_, id := ana.secondDevice()
	check(ana.Team().Refresh(t.Context()))
	devices := ana.status().Teams[0].Devices
	other := devices[slices.IndexFunc(devices, func(d memory.Device) bool { return d.ID == id })]
	host, _, _ := strings.Cut(must(os.Hostname()), ".")
	equal(t, []any{other.Name, other.SeenAt != nil}, []any{host, true})
}

func TestTeamADeviceRemovedWhileLoggedOutLearnsAtLogin(t *testing.T) {
	ctx := t.Context()
	ana, _ := newTeam(t, newNetwork(t))
	ana.say("Price the zeppelin")
	laptop, id := ana.secondDevice()
	check(laptop.Team().LogOut(ctx))
	inOrder(t, laptop.problems(), "Team sync is off", "not signed in", "membridge login")
	check(ana.Team().RemoveDevice(ctx, id))
	must(laptop.Team().LogIn(ctx, ana.Credentials))
	equal(
		t,
		[]any{laptop.asks(), laptop.status().Off},
		[]any{"", []memory.SyncOff{{Reason: "device_removed", Team: "Acme Rockets"}}},
	)
	check(laptop.Team().DismissLosses(ctx))
	inOrder(t, laptop.problems(), "Team sync is off", "lacks the key", "add-device")
}

func TestTeamOnABackendOfTheFirstRelease(t *testing.T) {
	ctx, old := t.Context(), must(rig.StartBackend("BACKEND_UNTIL=20261225"))
	t.Cleanup(old.Stop)
	ana, _ := newTeam(t, &network{Backend: memory.Backend{URL: old.URL, AnonKey: old.AnonKey, WebURL: "https://team.example.com"}})
	ana.say("Price the zeppelin")
	inOrder(t, ana.invite(), "https://team.example.com/#mb1_")
	bo := ana.add("Bo")
	equal(t, []any{bo.asks(), len(bo.sync().Problems)}, []any{"Price the zeppelin", 0})
	check(ana.Team().Remove(ctx, "Bo"))
	equal(t, must(ana.Team().Audit(ctx))[1].Target, "a former member")

	laptop, id := ana.secondDevice()
	check(ana.Team().RemoveDevice(ctx, id))
	equal(t, old.SQL(`select count(*) from auth.sessions s join auth.users u on u.id = user_id where email = '`+ana.Email+`'`), "1")
	refused(t, laptop.Team().Delete(ctx), "device was removed")
	equal(t, laptop.asks(), "")

	// The migration ends no session, and a device from before it can be cut off.
	tablet, id := ana.secondDevice()
	for _, name := range migrations() {
		if !strings.HasPrefix(name, "20261225") {
			old.SQL(string(must(os.ReadFile(rig.Source("supabase/migrations/" + name)))))
		}
	}
	equal(t, tablet.use().sync().Problems, nil)
	check(ana.Team().RemoveDevice(ctx, id))
	refused(t, tablet.Team().Delete(ctx), "")
	equal(t, []any{tablet.status().Account, len(ana.use().sync().Problems)}, []any{(*memory.Account)(nil), 0})
}

func TestTeamARemovedMemberIsToldUntilTheyDismissIt(t *testing.T) {
	ana, _ := newTeam(t, newNetwork(t))
	bo := ana.add("Bo")
	check(ana.Team().Remove(t.Context(), "Bo"))
	events := must(ana.Team().Audit(t.Context()))
	inOrder(t, fmt.Sprint(events), "Ana removed Bo", "Bo joined")
	for range 2 {
		equal(t, len(bo.use().sync().Problems), 1)
		inOrder(t, bo.problems(), "Team sync is off", "no longer in Acme Rockets", "invite you again")
	}
	check(bo.Team().DismissLosses(t.Context()))
	equal(t, bo.problems(), "")
}

func TestTeamAnOutageSaysThatWorkIsKept(t *testing.T) {
	n := newNetwork(t)
	ana, _ := newTeam(t, n)
	ana.say("Price the zeppelin")
	n.fault = func(http.ResponseWriter, string, func() reply) bool { panic(http.ErrAbortHandler) }
	check(ana.Team().SetPrivate(t.Context(), "Price the zeppelin", true))
	equal(t, ana.status().Notice,
		"Team sync is behind: the team backend cannot be reached. Your work is kept, and is sent once this is over.")
	check(ana.Team().LogOut(t.Context()))
	equal(t, ana.status().Waiting, 1)
}

func TestTeamDeletingAProject(t *testing.T) {
	sorted := func(asks string) string { return strings.Join(slices.Sorted(strings.SplitSeq(asks, " | ")), " | ") }
	for _, keep := range []bool{true, false} {
		ana, _ := newTeam(t, newNetwork(t))
		bo := ana.add("Bo")
		bo.link()
		bo.use().shareable(memory.Fact, "The narwhal flag is for staff")
		bo.say("bos")
		ana.say("anas")
		remove, want := ana.DeleteProject, "bos"
		if keep {
			remove, want = ana.DeleteProjectHere, "anas | bos"
		}
		check(remove(t.Context(), ana.shop))
		ana.sync()
		equal(t, []string{ana.asks(), ana.notes()}, []string{"bos", "The narwhal flag is for staff"})
		bo.use().sync()
		equal(t, sorted(bo.asks()), want)

		// The same on a device that only received the user's work.
		laptop, _ := ana.secondDevice()
		check(laptop.DeleteProjectHere(t.Context(), laptop.feed()[0].ProjectID))
		laptop.sync()
		bo.use().sync()
		equal(t, []string{sorted(laptop.asks()), sorted(bo.asks())}, []string{want, want})
	}
}

func TestTeamARecoveryCodeWorksAlone(t *testing.T) {
	ctx := t.Context()
	ana, _ := newTeam(t, newNetwork(t))
	bo := ana.add("Bo")
	bo.link()
	code := must(bo.Team().NewRecoveryCode(ctx))
	bo.say("first")
	bo.say("second")
	ana.say("anas")

	// Neither a code nor a device link makes an account.
	stray, fresh := person("Bo"), newWorld(t)
	for _, link := range []string{code, must(bo.Team().Invite(ctx, memory.InviteOptions{OwnDevice: true})).Link} {
		refused(t, second(newWorld(t).Team().Join(ctx, link, stray)), "password is wrong")
	}
	equal(t, backend().SQL(`select count(*) from auth.users where email = '`+stray.Email+`'`), "0")

	must(fresh.use().Team().Join(ctx, code, bo.Credentials))
	refused(t, fresh.Team().SetPrivate(ctx, "anas", true), "teammate's")
	check(fresh.Team().SetPrivate(ctx, "first", true))
	check(fresh.Forget(ctx, "second"))
	inOrder(t, fresh.asks(), "first")
	ana.use().sync()
	equal(t, ana.asks(), "anas")
}

func TestTeamNamesakesAreTwoPeople(t *testing.T) {
	ctx := t.Context()
	ana, _ := newTeam(t, newNetwork(t))
	authors := func() (names []string) {
		ana.use().sync()
		for _, e := range ana.feed() {
			names = append(names, e.Author)
		}
		return slices.Sorted(slices.Values(names))
	}
	sam := func(email string) member {
		m := newMember(t, "Sam", "git@git.example.com:acme/shop")
		m.Email = email + "@example.com"
		must(m.AddProject(ctx, m.shop))
		must(m.Team().Join(ctx, ana.invite(), m.Credentials))
		m.link()
		m.say("by " + email)
		return m
	}
	sam("lee")
	equal(t, authors(), []string{"Sam"})
	sam("roy")
	equal(t, authors(), []string{"Sam (lee)", "Sam (roy)"})
	refused(t, ana.Team().Remove(ctx, "Sam"), "more than one")
	check(ana.Team().Remove(ctx, "lee@example.com"))
	equal(t, authors(), []string{"Sam", "Sam (lee)"})
	check(ana.Team().Remove(ctx, "Sam"))
	sam("kim")
	equal(t, authors(), []string{"Sam", "Sam (former member)", "Sam (lee)"})
}

func TestTeamOwnsItsWorkspacesAddress(t *testing.T) {
	ctx := t.Context()
	ana, _ := newTeam(t, newNetwork(t))
	bo := ana.add("Bo")
	check(ana.Team().SetWebURL(ctx, "https://team.example.com/"))
	refused(t, bo.Team().SetWebURL(ctx, "https://bo.example.com"), "admin")
	check(ana.Team().SetRole(ctx, "Bo", "admin"))
	inOrder(t, bo.invite(), "https://team.example.com/#mb1_")
	check(bo.Team().SetWebURL(ctx, ""))
	equal(t, []string{ana.invite()[:4], ana.status().Backend.WebURL}, []string{"mb1_", ""})
}

func TestTeamAWithdrawalThatWaitsIsNotLostToADeletion(t *testing.T) {
	n := newNetwork(t)
	ana, _ := newTeam(t, n)
	ana.say("secret")
	ana.say("plain")
	n.fault = func(http.ResponseWriter, string, func() reply) bool { panic(http.ErrAbortHandler) }
	check(ana.Team().SetPrivate(t.Context(), "secret", true))
	refused(t, ana.DeleteProjectHere(t.Context(), ana.shop), "still wait")
	n.Lock()
	n.fault = nil
	n.Unlock()
	check(ana.DeleteProjectHere(t.Context(), ana.shop))
	equal(t, ana.add("Bo").asks(), "plain")
}
