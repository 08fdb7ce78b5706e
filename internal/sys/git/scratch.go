package git

import (
	"context"
	"os"
	"strings"
)

// Scratch makes a repository in dir that knows nothing of the user's own: not
// their settings, and not the one in whose hook this process may be running.
func Scratch(ctx context.Context, dir string) (Repo, error) {
	r := Repo{Dir: dir}
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			r.Env = append(r.Env, name)
		}
	}
	r.Env = append(r.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=errlog", "GIT_AUTHOR_EMAIL=errlog@example.invalid",
		"GIT_COMMITTER_NAME=errlog", "GIT_COMMITTER_EMAIL=errlog@example.invalid")
	if _, err := r.Run(ctx, "init", "-q", "--template="); err != nil {
		return r, err
	}
	// A user's default ignore file is read even with no global settings.
	if err := r.SetLocalConfig(ctx, "core.excludesFile", os.DevNull); err != nil {
		return r, err
	}
	return r, r.SetLocalConfig(ctx, "maintenance.auto", "false")
}
