package mirror

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
	"membridge/engine/system/vault"
)

// Preview lists the notes that a shared folder would be given, and those held back for their personal data.
func Preview(ctx context.Context, env *state.Env) ([]memory.Outgoing, error) {
	stored, err := env.Store(ctx).Notes(store.NoteFilter{Status: memory.Active, Shown: true}, -1)
	if err != nil {
		return nil, err
	}
	stored = slices.DeleteFunc(
		stored,
		func(n store.Note) bool {
			return n.Teammate != "" || n.Visibility == memory.Confidential || n.StaysHere()
		},
	)
	own, err := notes.AsUser(env).Present(ctx, stored)
	if err != nil {
		return nil, err
	}
	outgoing := []memory.Outgoing{}
	for _, note := range own {
		item := memory.Outgoing{Note: note, Personal: notes.PersonalData(note), Action: "send"}
		if len(item.Personal) > 0 {
			item.Action = "skip"
		}
		outgoing = append(outgoing, item)
	}
	return outgoing, nil
}

// SetFolder mirrors notes through a folder, from now on at every sync. Calling it confirms the private notes
// that PreviewFolder lists. An empty path stops the mirroring, and leaves the folder as it is.
func SetFolder(ctx context.Context, env *state.Env, path string) error {
	if path != "" {
		prepared, err := prepareFolder(ctx, env, path)
		if err != nil {
			return &memory.FieldError{Field: "path", Message: fmt.Sprintf("cannot use %s: %v", path, err)}
		}
		path = prepared
	}
	outgoing, err := Preview(ctx, env)
	if err != nil {
		return err
	}
	err = notes.AsUser(env).Write(ctx, func(g *notes.Gate) error {
		if path != "" {
			if err := confirmPrivate(g, outgoing); err != nil {
				return err
			}
		}
		if !g.Tx.MetaIs(FolderKey, path) {
			if err := g.Tx.ClearMirrored(); err != nil {
				return err
			}
		}
		if err := g.Tx.SetMeta(FolderKey, path); err != nil {
			return err
		}
		return g.Tx.SetMeta("mirrored", "")
	})
	if err != nil {
		return err
	}
	return env.Store(ctx).SetProblems(FolderKey, nil)
}

func openFolder(ctx context.Context, env *state.Env, dir string) (*vault.Folder, error) {
	encrypting, err := state.IsEncrypting(env.Store(ctx))
	if err != nil {
		return nil, err
	}
	if !encrypting && !vault.IsEncrypted(dir) {
		return vault.OpenFolder(dir, "", false)
	}
	key, err := env.Passphrase()
	if err != nil {
		return nil, err
	}
	return vault.OpenFolder(dir, key, true)
}

// Reseal rewrites a shared folder with or without encryption.
func Reseal(dir, passphrase string, sealed bool) error {
	folder, err := vault.OpenFolder(dir, passphrase, sealed)
	if err != nil {
		return err
	}
	names, _, err := vault.List(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		record, readErr := folder.Read(name)
		// Conflicted copies and half-copied files are left for the next sync.
		if right := folder.Name(record.ID); readErr == nil && (name == right+".age" || name+".age" == right) &&
			!slices.Contains(names, right) {
			if writeErr := folder.Write(record); writeErr != nil {
				return writeErr
			}
			if err := folder.Remove(name); err != nil {
				return err
			}
		}
	}
	if sealed {
		return nil
	}
	return folder.DropKey()
}

func prepareFolder(ctx context.Context, env *state.Env, path string) (string, error) {
	path, err := filepath.Abs(paths.ExpandHome(env.Home(), path))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	_, err = openFolder(ctx, env, path)
	return path, err
}

// confirmPrivate leaves shareable notes alone, since confirming one would also let it go to other people.
func confirmPrivate(g *notes.Gate, outgoing []memory.Outgoing) error {
	for _, item := range outgoing {
		note, _, err := g.Tx.Note(item.Note.ID)
		if err != nil {
			return err
		}
		if item.Action != "send" || note.Confirmed || note.Visibility != memory.Private {
			continue
		}
		note.Confirmed = true
		if _, err := g.Save(&note, "confirmed"); err != nil {
			return err
		}
	}
	return nil
}
