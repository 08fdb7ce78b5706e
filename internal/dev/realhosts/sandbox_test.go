//go:build hosts && linux

package realhosts

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var tools = flag.String("tools", "", "the folder with the hosts in node_modules/, and bwrap, node and pwsh in conda/bin/")

// insideVariable is set when the tests already run in the sandbox.
const insideVariable = "ERRLOG_IN_SANDBOX"

// TestMain starts the tests again in a sandbox, so that no host can reach the
// network or the developer's own settings and keys.
func TestMain(m *testing.M) {
	flag.Parse()
	if os.Getenv(insideVariable) != "" {
		os.Exit(m.Run())
	}
	if err := runInSandbox(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runInSandbox() error {
	if !filepath.IsAbs(*tools) {
		return errors.New("-tools needs an absolute path; run .ci/run hosts")
	}
	bin, err := os.MkdirTemp("", "errlog-hosts")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	if err := run("go", "build", "-buildvcs=false", "-o", bin, "../../../cmd/errlog"); err != nil {
		return err
	}
	// PowerShell does not start for a user who has no name.
	passwd := filepath.Join(bin, "passwd")
	if err := os.WriteFile(passwd, []byte("dev:x:1000:1000::/tmp:/bin/bash\n"), 0o644); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{
		"--unshare-all", "--die-with-parent", "--clearenv", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
		"--uid", "1000", "--gid", "1000", "--chdir", "/tmp",
		"--ro-bind", *tools, *tools, "--ro-bind", bin, "/errlog", "--ro-bind", self, "/tests", "--ro-bind", passwd, "/etc/passwd",
		"--setenv", insideVariable, "1", "--setenv", "PATH", "/errlog:" + pathWithoutErrlog(),
	}
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	args = append(args, "/tests")
	// The test log is a file outside the sandbox, so go test's own flags are not passed on.
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "tools" || f.Name == "test.run" || f.Name == "test.v" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	return run(filepath.Join(*tools, "conda/bin/bwrap"), args...)
}

func pathWithoutErrlog() string {
	// Two packages keep their program in a package for the platform, and link it by an install script.
	return fmt.Sprintf("%[1]s/@anthropic-ai/claude-code-linux-x64:%[1]s/opencode-linux-x64/bin:%[1]s/.bin:%[2]s:/usr/bin:/bin",
		filepath.Join(*tools, "node_modules"), filepath.Join(*tools, "conda/bin"))
}

func run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
