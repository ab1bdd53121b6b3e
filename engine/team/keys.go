package team

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"filippo.io/age"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/team/protocol"
)

// device is this machine's identity, made on first use.
func (r *teamRun) device() (*age.X25519Identity, error) {
	if r.memory.identity != nil {
		return r.memory.identity, nil
	}
	saved, err := r.env.Secrets().Get(state.TeamDeviceSecret)
	if err != nil {
		return nil, err
	}
	identity, err := age.ParseX25519Identity(saved)
	if saved == "" {
		identity, err = age.GenerateX25519Identity()
		if err == nil {
			err = r.env.Secrets().Set(state.TeamDeviceSecret, identity.String())
		}
	}
	if err == nil {
		r.memory.identity = identity
	}
	return identity, err
}

// enrolSelf gives this device a keyring's newest key.
func (r *teamRun) enrolSelf(keys protocol.Keyring) (protocol.Device, error) {
	identity, err := r.device()
	if err != nil {
		return protocol.Device{}, err
	}
	return keys.Enrol(r.account.User.ID, identity.Recipient().String(), "app")
}

var errLocked = state.Invalid(
	"this device lacks the team's key; run `membridge team add-device` on one that has it, or `membridge team recover` here",
)

// unlock returns a team's keys.
func (r *teamRun) unlock(state *teamState) (protocol.Keyring, error) {
	if state.keys != nil {
		return *state.keys, nil
	}
	identity, err := r.device()
	if err != nil {
		return protocol.Keyring{}, err
	}
	keys, err := protocol.Unlock(state.ID, state.Roster, r.account.User.ID, identity, state.Anchor)
	if errors.Is(err, protocol.ErrLocked) {
		return keys, errLocked
	}
	if err == nil {
		state.keys = &keys
	}
	return keys, err
}

// trust notes a key that reached this device by a way that the server could not forge, and makes its team the current one.
func (r *teamRun) trust(keys protocol.Keyring) (*teamState, error) {
	state := cmp.Or(r.teams[keys.Team], &teamState{ID: keys.Team})
	state.Anchor = keys.Anchor()
	state.Locked = false
	state.keys = nil
	state.Roster.Version = 0
	state.Device = ""
	state.AnnouncedAt = time.Time{}
	r.forgetLoss(keys.Team)
	r.account.Current = keys.Team
	if err := r.saveTeam(state); err != nil {
		return nil, err
	}
	return state, r.saveAccount()
}

// adopt takes a new roster. One whose key is not to be trusted changes nothing.
func (r *teamRun) adopt(state *teamState, roster *protocol.Roster) error {
	if roster == nil {
		return nil
	}
	if err := r.noticeRemoval(state, roster); err != nil {
		return err
	}
	next := *state
	next.Roster, next.keys = *roster, nil
	keys, err := r.unlock(&next)
	next.Locked = errors.Is(err, errLocked)
	if err == nil {
		next.Device = r.memory.identity.Recipient().String()
		next.Anchor = keys.Anchor()
		next.View = keys.View(*roster, r.rules.Redactor)
	} else if !next.Locked {
		return err
	}
	if err := r.renameAuthors(state, next.View); err != nil {
		return err
	}
	*state = next
	return r.saveTeam(state)
}

// renameAuthors keeps stored work under its sender's name, which changes when a namesake joins or leaves.
func (r *teamRun) renameAuthors(state *teamState, next protocol.View) error {
	sameName := func(a, b memory.Member) bool { return a.ID == b.ID && a.Name == b.Name }
	if slices.EqualFunc(state.View.Members, next.Members, sameName) {
		return nil
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.RenameSenders(state.ID, next.Author) })
}

// freshKeys returns keys that no former member holds, starting a new epoch if one is due.
func (r *teamRun) freshKeys(state *teamState) (protocol.Keyring, error) {
	if state.Roster.NeedsRotation {
		if err := r.rotate(state, ""); err != nil {
			return protocol.Keyring{}, err
		}
	}
	return r.unlock(state)
}

// rotate starts a new epoch, without one member if one is named.
func (r *teamRun) rotate(state *teamState, remove string) error {
	keys, err := r.unlock(state)
	if err != nil {
		return err
	}
	previous, devices := keys.Rotate(state.Roster.Devices, remove)
	args := protocol.Args{"p_roster": state.Roster.Version, "p_previous": previous, "p_devices": devices}
	if remove != "" {
		args["p_remove"] = remove
	}
	if err := r.ask(r.callWithRetries, state, "mb_rotate", args, nil); err != nil {
		return err
	}
	return r.refresh(state)
}
