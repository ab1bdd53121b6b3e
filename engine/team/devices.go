package team

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/team/protocol"
)

// announceEvery bounds how old a working device's last-seen time is.
const announceEvery = 10 * time.Minute

// announce gives the backend this device's name, and lets it note the session that removing the device must end.
func (r *teamRun) announce(state *teamState) error {
	if state.Locked || state.Device == "" || time.Since(state.AnnouncedAt).Abs() < announceEvery {
		return nil
	}
	keys, err := r.unlock(state)
	if err != nil {
		return err
	}
	place := protocol.Place{Kind: "device", Author: r.account.User.ID, ID: state.Device}
	args := protocol.Args{"p_recipient": state.Device, "p_label": keys.Seal(place, 0, protocol.Named{Name: computerName()})}
	err = r.ask(r.callWithRetries, state, "mb_device_seen", args, nil)
	if err != nil && !protocol.IsUnknownFunction(err) {
		return err
	}
	state.AnnouncedAt = time.Now()
	return r.db.WriteUnannounced(func(tx *store.Tx) error { return tx.PutTeam(state.ID, state) })
}

func computerName() string {
	host, _ := os.Hostname() // with none, it is shown as a computer
	name, _, _ := strings.Cut(host, ".")
	return name
}

func describeDevices(state *teamState, user string) []memory.Device {
	devices := []memory.Device{}
	for _, d := range state.Roster.Devices {
		if d.Member != user {
			continue
		}
		device := memory.Device{ID: d.Recipient, Kind: d.Kind, CreatedAt: d.CreatedAt, SeenAt: d.SeenAt}
		device.Name = state.View.Devices[d.Recipient]
		device.This = d.Recipient == state.Device
		if device.This && !state.Locked {
			device.Name = computerName()
		}
		devices = append(devices, device)
	}
	return devices
}

// RemoveDevice drops one of the user's other devices or recovery codes, ends its session, and changes the team's key.
func (t Client) RemoveDevice(ctx context.Context, ref string) error {
	var device memory.Device
	return t.manage(ctx, func(r *teamRun, saved *teamState) (err error) {
		// On a second attempt it may be gone already.
		if device.ID == "" {
			if device, err = r.otherDevice(saved, ref); err != nil {
				return err
			}
		}
		var reply struct{ CutOff bool }
		if err := r.ask(r.callWithRetries, saved, "mb_remove_device", protocol.Args{"p_recipient": device.ID}, &reply); err != nil {
			return err
		}
		// A backend of schema 1 does not know which session is that device's.
		if !reply.CutOff && device.Kind != "recovery" {
			if err := protocol.Auth(r.backend).LogOutOthers(ctx, r.memory.access); err != nil {
				return state.Invalid("the device was removed, but may still be signed in: %v; reset your password", err)
			}
		}
		if err := r.refresh(saved); err != nil {
			return err
		}
		_, err = r.freshKeys(saved)
		return err
	})
}

func (r *teamRun) otherDevice(saved *teamState, ref string) (memory.Device, error) {
	if _, err := r.unlock(saved); err != nil {
		return memory.Device{}, err
	}
	if strings.TrimSpace(ref) == "" {
		return memory.Device{}, state.Invalid("give the device's name or id, from `membridge team devices`")
	}
	names := func(d memory.Device) []string { return []string{d.ID, d.Name} }
	device, err := pick("device", ref, describeDevices(saved, r.account.User.ID), names)
	if device.This {
		return memory.Device{}, state.Invalid("that is this device; remove it from another, or leave the team")
	}
	return device, err
}

var errDeviceRemoved = state.Invalid(
	"this device was removed from the team; to add it again, run `membridge join` with a device link or a recovery code",
)

// heldKey reports whether a team's state was made with this machine's identity, and not restored from another's.
func (r *teamRun) heldKey(state *teamState) (bool, error) {
	identity, err := r.device()
	if err != nil {
		return false, err
	}
	return state.Device == identity.Recipient().String(), nil
}

// wasRemoved asks the backend, which needs no session for this.
func (r *teamRun) wasRemoved(state *teamState) (bool, error) {
	if held, err := r.heldKey(state); !held {
		return false, err
	}
	var reply struct{ Removed bool }
	err := protocol.Call(r.ctx, r.backend, "", "mb_device_state", protocol.Args{"p_team": state.ID, "p_recipient": state.Device}, &reply)
	if protocol.IsUnknownFunction(err) {
		return false, nil
	}
	return reply.Removed, err
}

// sessionEnded erases the work of each team that removed this device, signs out, and returns the reason as an error.
// If the backend cannot say, nothing changes, so that the next sync asks again.
func (r *teamRun) sessionEnded() error {
	reason := errSignedOut
	for _, state := range r.allTeams() {
		removed, err := r.wasRemoved(state)
		if err != nil {
			return err
		}
		if !removed {
			continue
		}
		reason = errDeviceRemoved
		if err := r.lose(state, deviceRemoved); err != nil {
			return err
		}
	}
	if err := r.signOut(); err != nil {
		return err
	}
	return reason
}

// turnedAway lets a team go after the backend has said that this device is not a member's.
func (r *teamRun) turnedAway(state *teamState, refusal error) error {
	removed, err := r.wasRemoved(state)
	if err != nil {
		return err
	}
	if removed {
		return r.sessionEnded()
	}
	if err := r.lose(state, notMember); err != nil {
		return err
	}
	return refusal
}

// noticeRemoval erases a team's work if a new roster no longer lists this device. That is how it learns of a removal
// while it was logged out, or on a backend of schema 1. The team is then a locked one.
func (r *teamRun) noticeRemoval(state *teamState, roster *protocol.Roster) error {
	listed := slices.ContainsFunc(roster.Devices, func(d protocol.Device) bool { return d.Recipient == state.Device })
	if listed || state.Device == "" {
		return nil
	}
	if held, err := r.heldKey(state); !held {
		return err
	}
	if err := r.lose(state, deviceRemoved); err != nil {
		return err
	}
	*state = teamState{ID: state.ID}
	if r.gavePassword {
		return nil
	}
	if err := r.logOut(); err != nil {
		return err
	}
	return errDeviceRemoved
}

// isCutOff reports whether an error only says what Off already does.
func isCutOff(err error) bool {
	return protocol.Is(err, "not_member") || errors.Is(err, errSignedOut) || errors.Is(err, errDeviceRemoved)
}
