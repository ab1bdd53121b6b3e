package team

import (
	"cmp"
	"context"
	"os"

	"membridge/engine/team/protocol"
)

// webURL is where a team's invites open. A team that has never said uses this machine's setting.
func webURL(state *teamState, local string) string {
	if state.View.Settings == nil {
		return local
	}
	return cmp.Or(os.Getenv("MEMBRIDGE_WEB_URL"), state.View.Settings.WebURL)
}

// SetWebURL sets the address of the current team's web workspace, or with "" clears it. With no team yet, it is kept for one.
func (t Client) SetWebURL(ctx context.Context, address string) error {
	address, err := protocol.CheckWebURL(address)
	if err != nil {
		return err
	}
	return t.withLock(ctx, func(r *teamRun) error {
		if r.account.SignedIn && len(r.teams) > 0 {
			state, err := r.findTeam("")
			if err != nil {
				return err
			}
			if err := r.change(state, func() error { return r.shareWebURL(state, address) }); err != nil {
				return err
			}
		}
		r.account.Backend.WebURL = address
		return r.saveAccount()
	})
}

// shareWebURL does nothing on a backend of schema 1, where each machine has its own setting.
func (r *teamRun) shareWebURL(state *teamState, address string) error {
	settings := state.View.Settings
	if settings != nil && settings.WebURL == address || settings == nil && address == "" && r.backend.WebURL == "" {
		return nil
	}
	keys, err := r.freshKeys(state)
	if err != nil {
		return err
	}
	sealed := keys.Seal(protocol.Place{Kind: "settings"}, 0, protocol.Settings{WebURL: address})
	err = r.ask(r.callWithRetries, state, "mb_set_settings", protocol.Args{"p_epoch": keys.Epoch, "p_settings": sealed}, nil)
	if protocol.IsUnknownFunction(err) {
		return nil
	}
	return err
}

// offerWebURL gives a team that has never had an address the one that was set up here.
func (r *teamRun) offerWebURL(state *teamState) error {
	if state.View.Settings != nil || r.account.Backend.WebURL == "" {
		return nil
	}
	return r.shareWebURL(state, r.account.Backend.WebURL)
}
