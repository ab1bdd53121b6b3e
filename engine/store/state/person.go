package state

import (
	"cmp"
	"context"
	"os/user"
	"strings"

	"membridge/engine/store"
	"membridge/engine/system/git"
)

// Me is the name on this machine's entries.
func Me(db *store.Store) string {
	name, _ := db.Meta("me") // the name is only for show
	return cmp.Or(name, "You")
}

// LearnName takes the user's name from git, or else from the system, unless it is known.
func (env *Env) LearnName(ctx context.Context) error {
	known, err := env.Store(ctx).Meta("me")
	if err != nil {
		return err
	}
	if known != "" {
		return nil
	}
	name, _ := git.Run(ctx, env.Dir, "config", "--get", "user.name")
	name = strings.TrimSpace(name)
	if name == "" {
		if account, err := user.Current(); err == nil {
			name = account.Username
		}
	}
	return env.Store(ctx).PutMeta("me", name)
}
