package gate

import (
	"strings"
	"testing"
)

const (
	oldTest  = "def test_empty():\n    assert total([], 2) == 0\n"
	fixTest  = "def test_rounds():\n    prices = [0.335, 0.335, 0.335]\n    assert total(prices, 1) == 1.01\n"
	reworded = "def total(prices, rate):\n    return math.fsum(cents(p, rate) for p in prices)\nprint(total([1], 2))\n"
)

// listing is the log with a TEST on the first entry.
func listing(test string) string {
	return strings.Replace(total, "  STATUS", "  TEST: "+test+"\n  STATUS", 1) + webhook
}

func TestTestRule(t *testing.T) {
	begin := step{"feat: start", files{"errors.txt": total + webhook, "invoice.py": buggy, "test_invoice.py": oldTest}}
	tested := step{theFix.message, files{"invoice.py": mended, "test_invoice.py": oldTest + fixTest}}
	proved := step{theFix.message, files{"invoice.py": mended, "test_invoice.py": oldTest + fixTest, "errors.txt": listing("test_invoice.py::test_rounds")}}
	tests := func(source string) step { return step{"refactor: tidy", files{"test_invoice.py": source}} }
	rewriting := func(source string) step {
		return step{"refactor: tidy", files{"test_invoice.py": source, "invoice.py": reworded}}
	}
	skipped := oldTest + "@pytest.mark.xfail\n" + fixTest
	altered := oldTest + strings.Replace(fixTest, "1.01", "1.02", 1)
	renamed := strings.Replace(fixTest, "test_rounds", "test_cents", 1)
	move := step{"refactor: move", files{"test_invoice.py": oldTest, "test_cents.py": renamed}}
	onPurpose := func(s step) step { return step{s.message + " (AREA: total is off)", s.writes} }
	list := func(test string) step { return step{"docs: name the test", files{"errors.txt": listing(test)}} }

	runCases(t, []judgeCase{
		{name: "proved, deleted", steps: []step{begin, proved, tests(oldTest)}, refused: RuleTest, says: "deletes the test of \"total is off\"\n  TEST: test_invoice.py::test_rounds"},
		{name: "proved, skipped", steps: []step{begin, proved, tests(skipped)}, refused: RuleTest, says: "skips the test"},
		{name: "proved, altered", steps: []step{begin, proved, tests(altered)}, says: "warning [test]: this change alters the test"},
		{name: "tested, deleted", steps: []step{begin, tested, tests(oldTest)}, says: "warning [test]: this change deletes"},
		{name: "tested, deleted and rewritten", steps: []step{begin, tested, rewriting(oldTest)}, refused: RuleTest, says: "rewrites the fix and deletes"},
		{name: "tested, deleted with the feature", steps: []step{begin, tested, {"feat: drop invoices", files{"invoice.py": "", "test_invoice.py": ""}}}, says: "warning [test]"},
		{name: "tested, altered", steps: []step{begin, tested, tests(altered)}, silent: true},
		{name: "tested, altered and rewritten", steps: []step{begin, tested, rewriting(altered)}, says: "test_invoice.py:5: - assert total(prices, 1) == 1.01"},
		{name: "another test goes", steps: []step{begin, proved, tests(fixTest)}, silent: true},
		{name: "moved and renamed", steps: []step{begin, proved, move}, silent: true},
		{name: "deleted after a move", steps: []step{begin, proved, move, {"test: drop", files{"test_cents.py": ""}}}, refused: RuleTest, says: "test_cents.py::test_cents"},
		{name: "on purpose", steps: []step{begin, proved, onPurpose(tests(oldTest))}, silent: true},
		{name: "deleted once given up", steps: []step{begin, proved, onPurpose(tests(skipped)), tests(oldTest)}, silent: true},
		{name: "a revert", steps: []step{begin, proved, {"Revert \"x\"\n\nThis reverts commit abcdef12.", tests(oldTest).writes}}, says: "this revert takes out the test"},
		{name: "a fixup of the fix", steps: []step{begin, proved, {"fixup! " + theFix.message, tests(oldTest).writes}}, silent: true},
		{name: "listed later", steps: []step{begin, theFix, list("test_invoice.py::test_empty[2]"), tests(fixTest)}, refused: RuleTest},
		{name: "listed, then moved", steps: []step{begin, list("test_invoice.py::test_empty"),
			{"test: move", files{"test_invoice.py": "", "test_new.py": oldTest}}, {"test: drop", files{"test_new.py": ""}}}, refused: RuleTest},
		{name: "a file in any language", steps: []step{begin, {"test: add", files{"check.sh": "true\n"}}, list("check.sh"), {"test: drop", files{"check.sh": ""}}}, refused: RuleTest},
		{name: "the field is cleared", steps: []step{begin, proved, {"docs: tidy", files{"errors.txt": total + webhook}}}, refused: RuleTest, says: "drops a TEST"},
		{name: "the field follows a rename", steps: []step{begin, proved, move, list("test_cents.py::test_cents")}, silent: true},
		{name: "a field that names nothing is cleared", steps: []step{begin, list("gone.py::x"), {"docs: tidy", files{"errors.txt": total + webhook}}}, silent: true},
	})

	required := func(s *RuleSettings) { s.RequireTest = true }
	runCases(t, []judgeCase{
		{name: "required, missing", steps: []step{begin, tested}, settings: required, refused: RuleTest, says: "errlog prove"},
		{name: "required, there", steps: []step{begin, proved}, settings: required, silent: true},
		{name: "required, excused", steps: []step{begin, {theFix.message + "\n\nNo-Test: needs a real printer", theFix.writes}}, settings: required, says: "No-Test: needs"},
		{name: "required, no fix", steps: []step{begin, {"feat: more", code}}, settings: required, silent: true},
	})
}
