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

const rejected = "To ../shop.git\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to '../shop.git'\nhint: pull first"

func rspec(constant string) string {
	return "Failures:\n\n  1) Shop opens\n     Failure/Error: go\n\n     NameError:\n       uninitialized constant " + constant + "\n\n1 example, 1 failure"
}

func javac(method string) string {
	return "A.java:2: error: cannot find symbol\n  " + method + "();\n  ^\n  symbol:   method " + method + "()\n  location: class A\n1 error"
}

func daemon(container, cause string) string {
	return "Error response from daemon: driver failed programming external connectivity on endpoint " + container + " (9f3a07c1d2): Bind for 0.0.0.0:80 failed: " + cause
}

func noKind(version string) string {
	return `no matches for kind "Ingress" in version "` + version + `"`
}

func pytest(test, claim string) string {
	return fmt.Sprintf("=== FAILURES ===\n____ %[1]s ____\n\n>       assert f()\nE       assert %[2]s\n\ntest_a.py:8: AssertionError\nFAILED tests/test_a.py::%[1]s - assert %[2]s", test, claim)
}

func jest(test string, want, got int) string {
	return fmt.Sprintf("  ● cart › %s\n\n    expect(received).toBe(expected) // Object.is equality\n\n    Expected: %d\n    Received: %d\n\nTests: 1 failed, 1 total", test, want, got)
}

func xunit(test string, want, got int) string {
	return fmt.Sprintf("  Failed Shop.CartTests.%s [3 ms]\n  Error Message:\n   Assert.Equal() Failure: Values differ\nExpected: %d\nActual:   %d", test, want, got)
}

func testify(test string, want, got int) string {
	return fmt.Sprintf("--- FAIL: %[1]s (0.00s)\n    a_test.go:9: \n        \tError Trace:\t/a/a_test.go:9\n        \tError:      \tNot equal: \n"+
		"        \t            \texpected: %[2]d\n        \t            \tactual  : %[3]d\n        \tTest:       \t%[1]s\nFAIL", test, want, got)
}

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

		// A line with no word such as "error" in it.
		{true, "zsh:1: read-only variable: status", "Deploying\nwarning: cold cache\nzsh:4: read-only variable: status\ncleaning up"},
		{false, "zsh:1: read-only variable: status", "zsh:1: read-only variable: history"},
		{true, "! [rejected] main -> main (fetch first)", rejected},
		{true, "the lease on shard seven has lapsed", "starting\nthe lease on shard seven has lapsed\nerror: giving up\nbye"},
		{true, "the deploy says:\nthe lease has lapsed", "starting\nthe lease has lapsed\nerror: giving up\nbye"},
		{false, "loading all settings\nthe lease has lapsed", "loading all settings\nthe disk is full\nbye"},
		{true, "NameError:\n  uninitialized constant Cart", rspec("Cart")},
		{true, "NameError: uninitialized constant Cart", rspec("Cart")},
		{false, "NameError:\n  uninitialized constant Cart", rspec("Basket")},
		{true, javac("total"), javac("total")},
		{false, javac("total"), javac("count")},

		// What every failure of a tool prints.
		{false, "[lint] a.go:3:1: unused: total\n[lint] ERROR task failed", "[lint] b.go:9:2: missing return\n[lint] ERROR task failed"},
		{false, "a.go:3:1: undefined: total\n?   shop/cmd/shop [no test files]", "?   shop/cmd/shop [no test files]\nb.go:9:2: missing return"},
		{false, "a_test.go:3: cart_id is not set", "=== RUN   TestA\n    a_test.go:3: cart_id is not set\n--- PASS: TestA (0.00s)\npanic: boom"},

		// A phrase or a code inside a sentence.
		{true, "compose dies since port is already allocated", daemon("shop-db-1", "port is already allocated")},
		{true, daemon("eager_turing", "port is already allocated"), daemon("shop-db-1", "port is already allocated")},
		{false, daemon("shop-db-1", "the network is gone"), daemon("shop-db-1", "port is already allocated")},
		{true, "CI stops with ERR_PNPM_OUTDATED_LOCKFILE", " ERR_PNPM_OUTDATED_LOCKFILE  Cannot install: pnpm-lock.yaml is old"},
		{false, "CI stops with ERR_PNPM_OUTDATED_LOCKFILE", " ERR_PNPM_NO_SCRIPT  Missing script: lint"},
		{false, "ERR_MODULE_NOT_FOUND for 'left-pad'", "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'chalk'"},
		{true, "the API answers 429 Too Many Requests at night", "upstream replied 429 Too Many Requests for tenant acme\nbye"},
		{false, "the backup stops with no such file or directory", "load: open /b/app.yaml: no such file or directory"},

		// A whole line, whatever is around it, and in scripts that have no spaces.
		{true, "ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:5432"},
		{false, "ECONNREFUSED 127.0.0.1:543", "Error: connect ECONNREFUSED 127.0.0.1:5432"},
		{true, "KeyError: 'amount'", `level=error msg="KeyError: 'amount'" id=4`},
		{true, "TS2307: Cannot find module '@/db'", "a.ts(1,2): error TS2307: Cannot find module '@/db' or its corresponding type declarations."},
		{false, "TS2307: Cannot find module '@/db'", "a.ts(1,2): error TS2307: Cannot find module '@/dbs' or its corresponding type declarations."},
		{true, "数据库连接失败", "正在启动\n数据库连接失败\n已退出"},
		{true, "数据库连接失败", "ERROR 数据库连接失败"},
		{false, "数据库连接失败", "ERROR 缓存连接失败"},
		{false, "连接失败：数据库", "ERROR 连接失败：缓存"},

		// What differs between two runs, and what does not.
		{true, `Could not load "./cart" (imported by src/a.ts)`, `Error: Could not load "./cart" (imported by src/pages/b.ts)`},
		{true, "cannot use 'frozen' as deps.lock is not up-to-date", "error: cannot use 'frozen' as deps.lock is not up to date"},
		{true, noKind("extensions/v1beta1"), "error: unable to recognize \"a.yaml\": " + noKind("extensions/v1beta1")},
		{false, noKind("extensions/v1beta1"), "error: " + noKind("networking.k8s.io/v1beta1")},
		{true, "Not found: Cannot resolve module 'fs' in /a/lib", "Module not found: Can't resolve 'fs' in '/b/src'"},
		{false, `peer authentication failed for user "app"`, `FATAL: password authentication failed for user "app"`},
		{true, "fatal: dubious ownership in repository at '/a/shop'", "fatal: dubious ownership in repository at '/work'"},
		{true, "构建报错：No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml'"},
		{true, "the limit for the number of file watchers is reached, watch '/a/b'", "Error: the limit for the number of file watchers is reached, watch '/c/d'"},
		{false, "ENOENT: no such file or directory, open '/a/b.json'", "Error: ENOENT: no such file or directory, open '/a/c.json'"},
		{false, "Unsupported class file major version 65", "Unsupported class file major version 61"},

		// Assertions go by their values and their test.
		{true, "assert 18 == 20", pytest("test_total", "18 == 20")},
		{true, "checkout fails with assert 18 == 20 on three lines", pytest("test_total", "18 == 20")},
		{false, "assert 18 == 20", pytest("test_total", "3 == 4")},
		{false, "waited 18 to 20 seconds", pytest("test_total", "18 == 20")},
		{true, pytest("test_total", "18 == 20"), pytest("test_total", "19 == 20")},
		{false, pytest("test_total", "False"), pytest("test_count", "False")},
		{true, jest("adds tax", 2, 3), jest("adds tax", 2, 3)},
		{false, jest("adds tax", 2, 3), jest("adds a fee", 7, 9)},
		{false, "expect(received).toBe(expected) // Object.is equality", jest("adds a fee", 7, 9)},
		{true, "Assert.Equal() Failure\nExpected: 2\nActual: 3", xunit("Tax", 2, 3)},
		{false, "Assert.Equal() Failure\nExpected: 2\nActual: 3", xunit("Fee", 7, 9)},
		{false, xunit("Tax", 2, 3), xunit("Fee", 7, 9)},
		{true, "Not equal:\nexpected: 2\nactual  : 3", testify("TestTax", 2, 3)},
		{false, "Error: Not equal:\nexpected: 2\nactual  : 3", testify("TestFee", 7, 9)},
		{false, testify("TestTax", 2, 3), testify("TestFee", 7, 9)},
	} {
		if _, got := Of(c.output).Match(c.logged); got != c.same {
			t.Errorf("same = %v, want %v\nlogged: %s\noutput: %s", got, c.same, c.logged, c.output)
		}
		for _, prefix := range []string{"web-1  | ", "@shop/web:test: ", "test\tRun tests\t2027-01-02T10:11:12.1234567Z ", "#7 1.250 ",
			"packages/web test: ", "@shop/web: ", "➤ YN0000: ", "[CI/test]   | ", "2027-01-02T10:11:12.1+00:00 app[web.1]: ", "Jan  2 10:11:12 box shop[41]: "} {
			prefixed := prefix + strings.ReplaceAll(c.output, "\n", "\n"+prefix)
			if _, got := Of(prefixed).Match(c.logged); got != c.same {
				t.Errorf("same = %v, want %v\nlogged: %s\noutput: %s", got, c.same, c.logged, prefixed)
			}
		}
	}
}

func TestFailsTest(t *testing.T) {
	for _, c := range []struct {
		want         bool
		test, output string
	}{
		{true, "a_test.go::TestTax", testify("TestTax", 1, 2)},
		{false, "a_test.go::TestTax", testify("TestTaxRate", 1, 2)},
		{false, "a_test.go::TestTax", "--- PASS: TestTax (0.00s)\n--- FAIL: TestFee (0.00s)"},
		{true, "a_test.go::TestTax/zero", "--- FAIL: TestTax (0.00s)\n    --- FAIL: TestTax/zero (0.00s)"},
		{true, "tests/test_a.py::test_total", pytest("test_total", "0")},
		{false, "tests/test_b.py::test_total", pytest("test_total", "0")},
		{true, "test_a.py::TestCart::test_total", "FAILED test_a.py::TestCart::test_total[a b] - assert 0"},
		{true, "test_a.py::Cart::test_total", "FAIL: test_total (test_a.Cart.test_total)"},
		{true, "a.test.js::adds tax", jest("adds tax", 1, 2)},
		{true, "a.test.js::cart > adds tax", jest("adds tax", 1, 2)},
		{false, "a.test.js::adds tax", jest("never adds tax", 1, 2)},
		{true, "a.test.ts::adds tax", " FAIL  src/a.test.ts > cart > adds tax"},
		{true, "src/lib.rs::total", "test tests::total ... FAILED"},
		{true, "CartTests.cs::Tax", xunit("Tax", 1, 2)},
		{false, "a_test.go", testify("TestTax", 1, 2)},
	} {
		if got := Of(c.output).FailsTest(c.test); got != c.want {
			t.Errorf("%s: got %v in\n%s", c.test, got, c.output)
		}
	}
}

func TestKeyLines(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6", 6)
	for output, want := range map[string]string{
		"":                                     "",
		"exit status 1":                        "exit status 1",
		"one\ntwo\nthree\nfour\nexit status 1": "two\nthree\nfour",
		pytest("test_total", "18 == 20"):       "____ test_total ____\nE assert 18 == 20",
		jest("adds tax", 2, 3):                 "● cart › adds tax\nexpect(received).toBe(expected) // Object.is equality\nExpected: 2\nReceived: 3",
		nilPointer: "panic: runtime error: invalid memory address or nil pointer dereference\n" +
			"main.(*Server).handleLogin(0x0)\n/srv/app/server.go:41 +0x1c",
		traceback("/home/ana/shop/pay.py", 3, "charge", "KeyError: 'amount'"):          "File \"~/shop/pay.py\", line 3, in charge\nKeyError: 'amount'",
		"web-1  | \x1b[31merror:\x1b[m " + token + " is refused":                       "error: [REDACTED] is refused",
		`error: C:\Users\Ana Lee\a.txt, file:///Users/bo/b, (/root/c) and /srv/home/d`: `error: ~\a.txt, file://~/b, (~/c) and /srv/home/d`,
	} {
		got := KeyLines(output)
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if _, ok := Of(output).Match(got); !ok && len(output) > 100 {
			t.Errorf("its key lines do not recall\n%s", output)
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
		if key := KeyLines(output); strings.Count(key, "\n") >= maxKeyLines {
			t.Errorf("too many key lines: %s", key)
		}
		failure := Of(output)
		if m, ok := failure.Match(logged); ok && (m.Score <= 0 || m.Message > len(failure.messages)) {
			t.Errorf("%+v of %d messages", m, len(failure.messages))
		}
	})
}
