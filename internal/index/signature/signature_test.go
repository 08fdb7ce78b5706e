package signature

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

func traceback(file string, line int, function, message string) string {
	return fmt.Sprintf("Traceback (most recent call last):\n  File %q, line %d, in %s\n    raise ValueError(\"never happened here\")\n%s\n",
		file, line, function, message)
}

const nilPointer = `panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x4a1b2c]

goroutine 1 [running]:
main.(*Server).handleLogin(0x0)
	/srv/app/server.go:41 +0x1c
main.main()
	/srv/app/main.go:9 +0x25
exit status 2
`

const mismatch = "error[E0308]: mismatched types\n --> src/main.rs:2:5\n  |\n2 |     \"a\"\n  |     ^^^ expected `u32`, found `&str`\n\n" +
	"error: could not compile `shop` (bin \"shop\") due to 1 previous error\n"

// These messages name nothing, so only the function tells one error from another.
const (
	inRust    = "error[E0308]: mismatched types\n --> a.rs:1:9\n  |\n1 | fn FUNC() -> u32 { \"a\" }\n  |   ^^^ expected `u32`, found `&str`\n"
	rustPanic = "thread 'main' panicked at a.rs:1:9:\nattempt to divide by zero\nstack backtrace:\n" +
		"   0: core::panicking::panic_fmt\n      at /rustc/59/library/core/src/panicking.rs:80:14\n   1: shop::FUNC\n      at ./a.rs:1:9\n"
	inC = "a.c: In function ‘FUNC’:\na.c:1:36: error: expected ‘;’ before ‘return’\n"
)

func inFunction(output, name string) string { return strings.ReplaceAll(output, "FUNC", name) }

func TestMatch(t *testing.T) {
	keyError := traceback("/a/pay.py", 3, "charge", "KeyError: 'amount'")
	index := traceback("/a/pay.py", 3, "charge", "IndexError: list index out of range")
	for _, c := range []struct {
		same           bool
		logged, output string
	}{
		{true, "KeyError: 'amount' on payloads without an amount", keyError},
		{true, traceback("/b/x.py", 90, "refund", "KeyError: 'amount'"), keyError},
		{false, "KeyError: 'amount_due'", keyError},
		{false, "AttributeError: 'amount'", keyError},
		{false, "ValueError: never happened here", keyError},
		{false, "the amount is wrong", keyError},
		{true, "list index out of range", index},
		{true, traceback("/b/x.py", 90, "charge", "IndexError: list index out of range"), index},
		{false, traceback("/a/pay.py", 3, "refund", "IndexError: list index out of range"), index},
		{true, "handleLogin dies: invalid memory address or nil\npointer dereference", nilPointer},
		{true, "nil pointer dereference in handleLogin", nilPointer},
		{false, "nil pointer dereference in handleLogout", nilPointer},
		{false, "handleLogout dies: invalid memory address or nil pointer dereference", nilPointer},
		{false, "exit status 2", nilPointer},
		{false, strings.ReplaceAll(nilPointer, "handleLogin", "flush"), nilPointer},
		{true, "mismatched types: expected `u32`, found `&str`", mismatch},
		{false, strings.ReplaceAll(mismatch, "&str", "Invoice"), mismatch},
		{true, inFunction(inRust, "total"), inFunction(inRust, "total")},
		{false, inFunction(inRust, "total"), inFunction(inRust, "count")},
		{true, inFunction(inC, "total"), inFunction(inC, "total")},
		{false, inFunction(inC, "total"), inFunction(inC, "count")},
		{true, "open /a/app.yaml: no such file or directory", "2027/01/02 10:11:12 load: open /b/c/app.yaml: no such file or directory"},
		{true, "no such file or directory when reading app.yaml", "load: open /b/app.yaml: no such file or directory"},
		{true, "start-up fails: open /a/app.yaml: permission denied", "load settings: open /b/app.yaml: permission denied"},
		{false, "open /a/key.pem: no such file or directory", "open /a/app.yaml: no such file or directory"},
		{false, "save user: context deadline exceeded", "fetch prices: context deadline exceeded"},
		{true, "dial tcp 10.0.0.1:5432: connect: connection refused", "dial tcp [::1]:6543: connect: connection refused"},
		{true, "job 3f2a9c1e-77b0-4a11-9d3c-0e5f6a7b8c9d timed out after 30s", "job c0ffee12-1234-4abc-8def-001122334455 timed out after 1m2.5s"},
		{true, `cannot lock C:\Temp\tmpa8x_k2\db.lock`, `cannot lock /tmp/tmpzq91/db.lock`},
		{true, "429 Too Many Requests on back-to-back queries", "HTTP/1.1 429 Too Many Requests"},
		{false, "request failed with status 500", "Error: request failed with status 404"},
		{true, "a.c:1:2: error: 'n' undeclared", "\x1b[1mb.c:9:5:\x1b[m \x1b[31merror:\x1b[m ‘n’ undeclared (first use in this function)\r\n"},
		{false, "unused variable 'n'", "a.c:1:2: warning: unused variable 'n'\na.c:3:1: error: expected ';' before '}' token"},
		{true, "--- FAIL: TestTotal (0.01s)", "--- FAIL: TestTotal (2.50s)\nFAIL\n"},
		{false, "--- FAIL: TestTotal (0.01s)\n    a_test.go:3: no rows\nFAIL\nFAIL shop 0.1s", "--- FAIL: TestTotal (2.50s)\n    a_test.go:9: sum is negative\n"},
		{true, "TS2339: Property 'total' does not exist on type 'Cart'", "src/a.ts(4,9): error TS2339: Property 'total' does not exist on type 'Cart'."},
		{true, "Segmentation fault (core dumped) when parse gets no input", "bash: line 1: 4242 Segmentation fault      (core dumped) ./parse"},
		{true, "错误: 无法连接数据库", "错误: 无法连接数据库"},
		{true, `File "/b/x.py", line 9, in charge return row["amount"] KeyError: 'amount'`, keyError},
		{true, "could not compile `shop`: error[E0308]: mismatched types", mismatch},
		{true, "a.sh: line 1: pg_dump: command not found", "b.sh: line 7: pg_dump: command not found"},
		{true, "● adds tax_rate", "  ● adds tax_rate\n\n    Expected: 2\n\nTests:       1 failed, 1 total"},
		{false, "● adds fee\n\nTests: 1 failed, 1 total", "  ● adds tax_rate\n\nTests:       1 failed, 1 total"},
		{false, "exit code 2 - no clean message", `value: Os { code: 2, kind: NotFound, message: "No such file" }`},
		{true, "KeyError: 'amount'", strings.Repeat("building 10%\r", 100) + "KeyError: 'amount'"},
		{true, "queue mail_out is full", "10:11:13 ERROR queue mail_out is full"},
		{true, "10:11:12,009 ERROR queue mail_out is full", "10:11:13,566 ERROR queue mail_out is full"},
		{true, "10:11:12,404 ERROR queue mail_out is full", "10:11:13,566 ERROR queue mail_out is full"},
		{true, "stops with 'total' not found in {'id': 1} since Monday", "AssertionError: 'total' not found in {'id': 1}"},
		{true, inFunction(rustPanic, "total"), inFunction(rustPanic, "total")},
		{false, inFunction(rustPanic, "total"), inFunction(rustPanic, "count")},
		{false, "anything", ""},
	} {
		if _, got := Of(c.output).Match(c.logged); got != c.same {
			t.Errorf("same = %v, want %v\nlogged: %s\noutput: %s", got, c.same, c.logged, c.output)
		}
	}
}

func TestEvident(t *testing.T) {
	for output, want := range map[string]bool{
		nilPointer: true, mismatch: true, "": false,
		"ok  \tshop\t0.1s\n": false, "--- PASS: TestErrorPage (0.00s)\nPASS\n": false,
	} {
		if got := Of(output).Evident(); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}

func TestPlacesDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		failure := func(key string) string {
			file := rapid.StringMatching(`(/[a-zA-Z0-9_.-]{1,9}){1,4}/[a-z]{1,8}\.py`).Draw(t, "file")
			message := fmt.Sprintf("LookupError: '%s' is not in <Row at %#x>", key, rapid.Uint64().Draw(t, "address"))
			return traceback(file, rapid.IntRange(1, 9999).Draw(t, "line"), "load", message)
		}
		logged := failure("amount")
		if _, ok := Of(failure("amount")).Match(logged); !ok {
			t.Error("a repeat was missed")
		}
		if _, ok := Of(failure("price")).Match(logged); ok {
			t.Error("another key matched")
		}
	})
}

func FuzzMatch(f *testing.F) {
	f.Add(nilPointer, mismatch)
	f.Add(traceback("a.py", 1, "f", "KeyError: 'a'"), "    at f (a.js:1:2)\nthread 'a' panicked at a.rs:1:2:\nx")
	f.Fuzz(func(t *testing.T, output, logged string) {
		failure := Of(output)
		if m, ok := failure.Match(logged); ok && (m.Score <= 0 || m.Message >= len(failure.messages)) {
			t.Errorf("%+v of %d messages", m, len(failure.messages))
		}
	})
}
