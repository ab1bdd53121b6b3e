package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/team"
)

// Team is a team.Client whose changes are published. What manages a team applies to the current one.
type Team struct {
	team.Client
	engine *Engine
}

// Team returns the group.
func (e *Engine) Team() Team { return Team{e.teams, e} }

// SetWebURL sets the address of the current team's web workspace, or with "" clears it. With no team yet, it is kept for one.
func (t Team) SetWebURL(ctx context.Context, address string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.SetWebURL(ctx, address)
	})
}

// SignUp creates an account and signs in, unless the backend wants the address confirmed first.
func (t Team) SignUp(ctx context.Context, c memory.Credentials) (memory.Account, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.Account, error) {
		return t.Client.SignUp(ctx, c)
	})
}

// LogIn signs in. A team that this device has no key for stays locked until Join or Recover gives it one.
func (t Team) LogIn(ctx context.Context, c memory.Credentials) (memory.Account, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.Account, error) {
		return t.Client.LogIn(ctx, c)
	})
}

// ResetPassword sets a new password with the code or link from that email, and signs in. It restores no key.
func (t Team) ResetPassword(ctx context.Context, c memory.Credentials, code string) (memory.Account, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.Account, error) {
		return t.Client.ResetPassword(ctx, c, code)
	})
}

// Invite makes a link into the team. Whoever holds it holds the team's key, so it travels like a password.
func (t Team) Invite(ctx context.Context, options memory.InviteOptions) (memory.Invite, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.Invite, error) {
		return t.Client.Invite(ctx, options)
	})
}

// Invites lists the team's recent invites, newest first. It is for owners and admins.
func (t Team) Invites(ctx context.Context) ([]memory.Invite, error) {
	return withResult(ctx, t.engine.publishAfter, func() ([]memory.Invite, error) {
		return t.Client.Invites(ctx)
	})
}

// RevokeInvite ends an invite, given by its id or its link.
func (t Team) RevokeInvite(ctx context.Context, ref string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.RevokeInvite(ctx, ref)
	})
}

// Join redeems an invite, a device link or a recovery code, and fetches the newest work; Sync fetches the rest. With an
// email it first logs in, or for an invite signs up. If the account is returned Unconfirmed, call it again once that is done.
func (t Team) Join(ctx context.Context, link string, c memory.Credentials) (memory.Account, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.Account, error) {
		return t.Client.Join(ctx, link, c)
	})
}

// PreviewLink returns what Link would send now, made by the code that sends it.
func (t Team) PreviewLink(ctx context.Context, options memory.LinkOptions) (memory.LinkPreview, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.LinkPreview, error) {
		return t.Client.PreviewLink(ctx, options)
	})
}

// Link shares a project with a team from now on, and sends what PreviewLink lists. Calling it is the user's consent.
func (t Team) Link(ctx context.Context, options memory.LinkOptions) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Link(ctx, options)
	})
}

// Unlink stops sharing a project, or turns down the suggestion to. With forget, all that was sent is taken back.
// It works offline, and the backend hears at the next sync.
func (t Team) Unlink(ctx context.Context, ref string, forget bool) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Unlink(ctx, ref, forget)
	})
}

// Refresh asks the backend which teams the user is in, and who is in them. Status then has the answer.
func (t Team) Refresh(ctx context.Context) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Refresh(ctx)
	})
}

// Rename renames the team.
func (t Team) Rename(ctx context.Context, name string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Rename(ctx, name)
	})
}

// Delete erases the team, and all that was shared with it, for every member.
func (t Team) Delete(ctx context.Context) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Delete(ctx)
	})
}

// Leave takes the user out of the team, and teammates' work off this machine. With forget, what the user sent is taken back first.
func (t Team) Leave(ctx context.Context, forget bool) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Leave(ctx, forget)
	})
}

// SetRole makes a member, given by name, email or id, an "admin" or a "member", or transfers the team to them with "owner".
func (t Team) SetRole(ctx context.Context, member, role string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.SetRole(ctx, member, role)
	})
}

// Remove takes a member out, revokes every invite and changes the team's key, in one step.
func (t Team) Remove(ctx context.Context, member string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Remove(ctx, member)
	})
}

// Rotate changes the team's key, and revokes every invite.
func (t Team) Rotate(ctx context.Context) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Rotate(ctx)
	})
}

// RemoveDevice drops one of the user's other devices or recovery codes, ends its session, and changes the team's key.
func (t Team) RemoveDevice(ctx context.Context, id string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.RemoveDevice(ctx, id)
	})
}

// NewRecoveryCode enrols another recovery code for the user. Earlier ones hold until their device is removed.
func (t Team) NewRecoveryCode(ctx context.Context) (string, error) {
	return withResult(ctx, t.engine.publishAfter, func() (string, error) {
		return t.Client.NewRecoveryCode(ctx)
	})
}

// Recover gives this device the key of the team that a recovery code is for.
func (t Team) Recover(ctx context.Context, code string) error {
	return t.engine.publishAfter(ctx, func() error {
		return t.Client.Recover(ctx, code)
	})
}

// Audit lists the team's last 200 changes, newest first. It is for owners and admins.
func (t Team) Audit(ctx context.Context) ([]memory.TeamEvent, error) {
	return withResult(ctx, t.engine.publishAfter, func() ([]memory.TeamEvent, error) {
		return t.Client.Audit(ctx)
	})
}

// Create makes a team, which becomes the current one. The recovery code is given only now.
func (t Team) Create(ctx context.Context, name string) (created memory.Team, recoveryCode string, err error) {
	err = t.engine.publishAfter(ctx, func() (err error) {
		created, recoveryCode, err = t.Client.Create(ctx, name)
		return err
	})
	return created, recoveryCode, err
}

// SetPrivate keeps a session off every team and takes back what was sent of it, or shares it again.
func (t Team) SetPrivate(ctx context.Context, session string, private bool) error {
	return t.engine.takeBack(ctx, func() error { return t.Client.SetPrivate(ctx, session, private) })
}

// PreviewTasks returns what a linked project's team would hold once ShareTasks has said yes.
func (t Team) PreviewTasks(ctx context.Context, ref string) (memory.LinkPreview, error) {
	return withResult(ctx, t.engine.publishAfter, func() (memory.LinkPreview, error) {
		return t.Client.PreviewTasks(ctx, ref)
	})
}

// ShareTasks says whether a linked project's tasks and fixes go to its team too. Saying no takes back those that went.
func (t Team) ShareTasks(ctx context.Context, ref string, share bool) error {
	return t.engine.publishAfter(ctx, func() error { return t.Client.ShareTasks(ctx, ref, share) })
}
