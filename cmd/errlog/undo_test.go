package main

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["shop"] = makeShop
	scriptCommands["swap"] = swapText
	scriptCommands["crowd"] = writeCrowd
	scriptCommands["mend"] = commitFix
	scriptCommands["judged"] = judgeEverywhere
}

const shopSource = `package shop

func Total(cart *Cart) int {
	cart.mu.Lock()
	defer cart.mu.Unlock()
	sum := 0
	for _, item := range cart.Items {
		sum += round(item.Price * cart.Rate)
	}
	return sum
}

func Close(cart *Cart) {
	cart.file.Close()
	cart.buffer.Flush()
	os.Remove(cart.journal)
	metrics.Count("closed")
}

func Name(user *User) string {
	audit(user.ID)
	return user.Name
}
`

func mustExec(ts *testscript.TestScript, program string, args ...string) {
	ts.Check(ts.Exec(program, args...))
}

// shop [INIT-FLAG...] makes the current folder a repository with the gate and shop.go.
func makeShop(ts *testscript.TestScript, _ bool, args []string) {
	mustExec(ts, "git", "init", "-q")
	mustExec(ts, "errlog", append([]string{"init", "--no-tests"}, args...)...)
	ts.Check(os.WriteFile(ts.MkAbs("shop.go"), []byte(shopSource), 0o666))
	mustExec(ts, "git", "add", "-A")
	mustExec(ts, "git", "commit", "-qm", "feat: open the shop")
}

// swap FILE OLD NEW replaces a text that the file must have. Both take Go's escapes.
func swapText(ts *testscript.TestScript, _ bool, args []string) {
	unescaped := func(s string) string {
		s, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
		ts.Check(err)
		return s
	}
	before, after, ok := strings.Cut(ts.ReadFile(args[0]), unescaped(args[1]))
	if !ok {
		ts.Fatalf("%s does not have %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+unescaped(args[2])+after), 0o666))
}

// crowd N writes that many small files of code.
func writeCrowd(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	for i := range n {
		name := "crowd" + strconv.Itoa(i)
		ts.Check(os.WriteFile(ts.MkAbs(name+".go"), []byte("var "+name+" int\n"), 0o666))
	}
}

// mend AREA [ADD-FLAG...] logs an error, and commits all changes as its fix.
func commitFix(ts *testscript.TestScript, _ bool, args []string) {
	area := args[0]
	add := []string{"add", "--area", area, "--error", "sign of " + area, "--cause", "cause of " + area, "--fix", "cure of " + area, "--status", "FIXED"}
	mustExec(ts, "errlog", append(add, args[1:]...)...)
	mustExec(ts, "git", "add", "-A")
	mustExec(ts, "git", "commit", "-qm", "fix: mend it (AREA: "+area+")")
}

// judged [-keep] pass|warning|blocked [MESSAGE] wants one verdict on the changes
// from the hook, from check and, with no message, from check --worktree. It leaves
// check's output to be matched, and throws the changes away unless told to keep them.
func judgeEverywhere(ts *testscript.TestScript, _ bool, args []string) {
	keep := args[0] == "-keep"
	if keep {
		args = args[1:]
	}
	tag := regexp.MustCompile(`(?s)(blocked|warning) \[(undo|forbid)\].*hint: (keep|write)[^\n]*`)
	var said []string
	run := func(program string, words ...string) {
		err := ts.Exec(program, words...)
		out := ts.ReadFile("stdout") + ts.ReadFile("stderr")
		got, problems := "pass", tag.FindString(out)
		if strings.Contains(problems, "blocked [") {
			got = "blocked"
		} else if problems != "" {
			got = "warning"
		}
		said = append(said, strings.Join(strings.Fields(strings.ReplaceAll(problems, "errlog: ", "")), " "))
		if got != args[0] || (err != nil) != (got == "blocked") || said[0] != said[len(said)-1] {
			ts.Fatalf("%s %s: got %s (%v), want %s, in the same words everywhere", program, words, got, err, args[0])
		}
	}
	message := strings.Join(args[1:], "\n\n")
	if message == "" {
		run("errlog", "check", "--worktree")
	}
	message = cmp.Or(message, "refactor: tidy up")
	mustExec(ts, "git", "add", "-A")
	if run("git", "commit", "-qm", message); args[0] == "blocked" {
		mustExec(ts, "git", "commit", "-qm", message, "--no-verify")
	}
	mustExec(ts, "git", "tag", "-f", "judged")
	if !keep {
		mustExec(ts, "git", "reset", "-q", "--hard", "HEAD~")
	}
	run("errlog", "check", "judged^!")
}
