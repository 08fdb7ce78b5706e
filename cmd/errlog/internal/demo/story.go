package demo

import "strings"

const area = "total is off by a cent"

// The three versions of invoice.go differ in the body of Total.
const (
	buggy     = "\tfor _, price := range cents {\n\t\ttotal += price * (100 + tax) / 100\n\t}\n\treturn total\n"
	fixed     = "\tfor _, price := range cents {\n\t\ttotal += price\n\t}\n\treturn total * (100 + tax) / 100\n"
	rewritten = "\tfor i := range cents {\n\t\ttotal += cents[i] + cents[i]*tax/100\n\t}\n\treturn\n"
)

const test = `package shop

import "testing"

func TestRoundsOnce(t *testing.T) {
	if got := Total([]int{105, 105}, 10); got != 231 {
		t.Errorf("the total is %d cents, want 231", got)
	}
}
`

func invoice(body string) string {
	return "package shop\n\nfunc Total(cents []int, tax int) (total int) {\n" + body + "}\n"
}

type scene struct {
	say     string
	files   map[string]string // written before the command runs
	run     []string
	hidden  bool
	refusal string // what the gate must say
}

func story(hasGo bool) []scene {
	const fix = "round once, after summing"
	proof := scene{
		say: "prove runs the new test with the fix and without it, and records what it saw.",
		run: []string{"errlog", "prove", area, "--fix", fix},
	}
	if !hasGo {
		proof.say = "With Go installed, errlog prove would run the new test with the fix and without it. Here we only name it."
		proof.run = []string{"errlog", "resolve", area, "--fix", fix, "--test", "invoice_test.go::TestRoundsOnce"}
	}
	skipped := strings.Replace(test, "\tif got", "\tt.Skip(\"flaky\")\n\tif got", 1)
	return []scene{
		{
			files: map[string]string{"go.mod": "module shop\n", "invoice.go": invoice(buggy)},
			run:   []string{"errlog", "init", "--no-tests"}, hidden: true,
		},
		{run: []string{"git", "add", "-A"}, hidden: true},
		{say: "A new repository, after errlog init. A feature needs no entry.", run: []string{"git", "commit", "-qm", "feat: add invoice totals"}},
		{
			files: map[string]string{"invoice.go": invoice(fixed), "invoice_test.go": test},
			run:   []string{"git", "add", "-A"}, hidden: true,
		},
		{
			say: "The total is a cent off. We mend invoice.go and add a test, but log nothing.",
			run: []string{"git", "commit", "-qam", "fix: round once"}, refusal: "names no logged error",
		},
		{say: "So we log the error, with its cause.", run: []string{
			"errlog", "add", "--area", area, "--error", "two-line invoices differ from the ledger", "--cause", "each line is rounded before the sum",
		}},
		proof,
		{say: "Now the fix is accepted.", run: []string{"git", "commit", "-qam", "fix: round once (AREA: " + area + ")"}},
		{
			say: "Later, a \"refactor\" brings the old lines back, and is stopped.", files: map[string]string{"invoice.go": invoice(buggy)},
			run: []string{"git", "commit", "-qam", "refactor: simplify total"}, refusal: "undoes the fix",
		},
		{
			say:   "A rewrite has the same bug in other words. Its test fails, so it skips the test, and is stopped too.",
			files: map[string]string{"invoice.go": invoice(rewritten), "invoice_test.go": skipped},
			run:   []string{"git", "commit", "-qam", "refactor: tax each line"}, refusal: "[test]",
		},
	}
}
