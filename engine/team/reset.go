package team

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/team/protocol"
)

// ResetPassword sets a new password with the code or link from that email, and signs in. It restores no key.
func (t Client) ResetPassword(ctx context.Context, c memory.Credentials, code string) (memory.Account, error) {
	return t.authenticate(ctx, c, func(auth protocol.Auth, ctx context.Context, c memory.Credentials) (protocol.Session, error) {
		if err := protocol.CheckNewPassword(c.Password); err != nil {
			return protocol.Session{}, err
		}
		session, err := t.resetSession(ctx, auth, c.Email, strings.TrimSpace(code))
		if err != nil {
			return protocol.Session{}, err
		}
		if !strings.EqualFold(session.User.Email, c.Email) {
			return protocol.Session{}, state.Invalid("that link was sent to another address than %s", c.Email)
		}
		err = auth.SetPassword(ctx, session.Access, c.Password)
		if refusal := new(protocol.Error); errors.As(err, &refusal) && refusal.Code == "weak_password" {
			return protocol.Session{}, state.Invalid("the backend refuses that password; try another with the same code. %.300s",
				protocol.OneLine(refusal.Detail))
		}
		if err != nil {
			return protocol.Session{}, err
		}
		return session, t.env.Secrets().Set(state.TeamResetSecret, "")
	})
}

// resetSession spends a code, and keeps its session until a password is set. So the code serves again after the
// backend has refused a password by rules of its own.
func (t Client) resetSession(ctx context.Context, auth protocol.Auth, email, code string) (session protocol.Session, err error) {
	kept, err := t.env.Secrets().Get(state.TeamResetSecret)
	if err != nil {
		return session, fmt.Errorf("reading the password reset in progress: %w", err)
	}
	id := store.ID(auth.URL, code)
	if keptFor, refresh, _ := strings.Cut(kept, " "); keptFor == id {
		session, err = auth.Renew(ctx, refresh)
	} else {
		session, err = auth.SpendReset(ctx, email, code)
	}
	if protocol.IsSessionOver(err) {
		return session, &protocol.Error{Status: 403, Code: "otp_expired"}
	}
	if err != nil {
		return session, err
	}
	return session, t.env.Secrets().Set(state.TeamResetSecret, fmt.Sprint(id, " ", session.Refresh))
}
