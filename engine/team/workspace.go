package team

import (
	"cmp"
	"context"
	"os"

	"membridge/engine/team/protocol"
)

// webURL is where a team's invites open. A team that has never said uses this machine's setting.
func webURL(team *teamState, local string) string {
	if team.View.Settings == nil {
		return local
	}
	return cmp.Or(os.Getenv("MEMBRIDGE_WEB_URL"), team.View.Settings.WebURL)
}

// SetWebURL sets the address of the current team's web workspace, or with "" clears it. With no team yet, it is kept for one.
func (t Client) SetWebURL(ctx context.Context, address string) error {
	address, err := protocol.CheckWebURL(address)
	if err != nil {
		return err
	}
	return t.withLock(ctx, func(r *teamRun) error {
		if r.account.SignedIn && len(r.teams) > 0 {
			team, err := r.findTeam("")
			if err != nil {
				return err
			}
			if err := r.change(team, func() error { return r.shareWebURL(team, address) }); err != nil {
				return err
			}
		}
		r.account.Backend.WebURL = address
		return r.saveAccount()
	})
}

func (r *teamRun) shareWebURL(team *teamState, address string) error {
	settings := team.View.Settings
	if settings != nil && settings.WebURL == address || settings == nil && address == "" && r.backend.WebURL == "" {
		return nil
	}
	keys, err := r.freshKeys(team)
	if err != nil {
		return err
	}
	sealed := keys.Seal(protocol.Place{Kind: "settings"}, 0, protocol.Settings{WebURL: address})
	return r.ask(team, "mb_set_settings", protocol.Args{"p_epoch": keys.Epoch, "p_settings": sealed}, nil)
}

// seedWebURL gives a team that has never had an address the one that was set up here.
func (r *teamRun) seedWebURL(team *teamState) error {
	if team.View.Settings != nil || r.account.Backend.WebURL == "" {
		return nil
	}
	return r.shareWebURL(team, r.account.Backend.WebURL)
}
