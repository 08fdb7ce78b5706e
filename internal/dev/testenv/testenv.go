// Package testenv keeps tests away from the settings, keys and repositories of
// whoever runs them.
package testenv

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GitVars make git behave the same everywhere, given a scratch home folder.
func GitVars(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "APPDATA=" + filepath.Join(home, ".config"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "TZ=UTC",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Isolate gives the rest of a test a scratch home and a clean environment. That
// also clears GIT_DIR and GIT_INDEX_FILE, for a suite that runs inside a git hook.
func Isolate(t testing.TB) {
	t.Helper()
	home := t.TempDir()
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(v, "=")
		switch strings.ToUpper(name) {
		case "", "PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TMP", "TEMP", "TMPDIR", "GIT_DEFAULT_REF_FORMAT":
		default:
			t.Setenv(name, "") // to have it restored
			_ = os.Unsetenv(name)
		}
	}
	for _, v := range GitVars(home) {
		name, value, _ := strings.Cut(v, "=")
		t.Setenv(name, value)
	}
}

// Git runs git in dir and returns what it printed. Call Isolate first.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// SeedRapid makes a package's property tests repeat, unless a seed is given.
// Call it from the tests' init function.
func SeedRapid() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(fmt.Sprintf("cannot set %s: %v", name, err))
		}
	}
}
