package git

import "context"

// Tracks reports whether a file, named from dir, is in the index. Outside a repository none is.
func Tracks(ctx context.Context, dir, name string) (bool, error) {
	if _, inRepo := Find(dir); !inRepo {
		return false, nil
	}
	out, err := Run(ctx, dir, "ls-files", "--", name)
	return out != "", err
}
