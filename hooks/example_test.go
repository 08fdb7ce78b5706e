package hooks_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/errlog-dev/errlog/hooks"
)

// An Installer gathers changes, and Plan lists them before Apply makes any.
func ExampleInstaller() {
	ctx := context.Background()
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(root)
	if err := exec.CommandContext(ctx, "git", "init", "--template=", root).Run(); err != nil {
		log.Panic(err)
	}
	// A core.hooksPath in the user's own settings would apply otherwise.
	if err := exec.CommandContext(ctx, "git", "-C", root, "config", "core.hooksPath", ".git/hooks").Run(); err != nil {
		log.Panic(err)
	}
	fmt.Println(hooks.Verify(ctx, root, hooks.CommitMsg).Problem)

	in, err := hooks.NewInstaller(ctx, root)
	if err != nil {
		log.Panic(err)
	}
	if err := in.AddGitHook(ctx, hooks.CommitMsg); err != nil {
		log.Panic(err)
	}
	changes, err := in.Plan()
	if err != nil {
		log.Panic(err)
	}
	for _, change := range changes {
		fmt.Println(change.Action, change.Path)
	}
	// Output:
	// the commit-msg hook is not installed in this clone
	// create .git/hooks/commit-msg
	// set errlog.path
}
