package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/errlog-dev/errlog/entry"
)

func TestCompareLogs(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(total) }
	unknown := swap("each line is rounded", "unknown")
	for name, test := range map[string]struct{ before, after, want string }{
		"moved":                   {total + webhook, webhook + total, "0 lost, 0 added, 0 edited"},
		"one out and another in":  {total, webhook, "1 lost, 1 added, 0 edited"},
		"another on the same day": {total, strings.Replace(webhook, "01-03", "01-02", 1), "1 lost, 1 added, 0 edited"},
		"one of two twins":        {total + total, total, "1 lost, 0 added, 0 edited"},
		"all but the AREA":        {total, swap("10.01", "9", "rounded", "cut", "01-02", "02-02"), "0 lost, 0 added, 1 edited"},
		"the AREA and the CAUSE":  {total, swap("total", "sum", "rounded", "cut"), "0 lost, 0 added, 1 edited"},
		"the AREA and the ERROR":  {total, swap("total", "sum", "10.01", "9"), "0 lost, 0 added, 1 edited"},
		"the AREA and the date":   {total, swap("total", "sum", "01-02", "02-02"), "0 lost, 0 added, 1 edited"},
		"only the ERROR":          {total, swap("total is off", "login", "each line is rounded", "no cookie", "round once", "set it"), "1 lost, 1 added, 0 edited"},
		"only the CAUSE":          {total, swap("total is off", "tax is off", "got 10.01", "got 3", "round once", "(pending)"), "1 lost, 1 added, 0 edited"},
		"only the AREA":           {total, swap("01-02", "02-02", "got 10.01", "NaN", "each line is rounded", "no rate", "round once", "ask"), "1 lost, 1 added, 0 edited"},
		"the ERROR, and one word": {swap("round once", "done"), swap("total is off", "login", "each line is rounded", "no cookie", "round once", "done"), "1 lost, 1 added, 0 edited"},
		"its pattern stays":       {swap("round once", "(pending)") + "  FORBID: eval\n", swap("total is off", "sums", "each line is rounded", "floats") + "  FORBID: eval\n", "0 lost, 0 added, 1 edited"},
		"most words stay":         {total, swap("total", "the total", "rounded", "rounded early", "round once", "sum first"), "0 lost, 0 added, 1 edited"},
		"the cause is found":      {unknown, swap("total is off", "rounding", "round once", "sum first"), "0 lost, 0 added, 1 edited"},
		"only unknown in common":  {unknown, strings.NewReplacer("total", "sum", "10.01", "9").Replace(unknown), "1 lost, 1 added, 0 edited"},
		"its like was there":      {total + swap("total", "sum"), swap("total", "sum"), "1 lost, 0 added, 0 edited"},
	} {
		c := CompareLogs(entry.Log{entry.Parse("errors.txt", test.before)}, entry.Log{entry.Parse("errors.txt", test.after)})
		if got := fmt.Sprintf("%d lost, %d added, %d edited", len(c.Lost), len(c.Added), len(c.Edited)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestJudgeMergedLogs(t *testing.T) {
	// The steps are the base, the other side, this side and the merge.
	logs := func(base, theirs, ours, merged string) []step {
		return []step{{"docs: a", logOf(base)}, {"docs: b", logOf(theirs)}, {"docs: c", logOf(ours)}, {"Merge", logOf(merged)}}
	}
	merging := func(more func(*Commit, *memoryRepo)) func(*Commit, *memoryRepo) {
		return func(c *Commit, r *memoryRepo) {
			mergeOf(1)(c, r)
			r.bases = []Parent{{ID: commitID(0), Log: r.Log(commitID(0))}}
			if more != nil {
				more(c, r)
			}
		}
	}
	both, forbidding := total+webhook, total+"  FORBID: eval\n"
	runCases(t, []judgeCase{
		{name: "their new entry is dropped", steps: logs(total, both, total, total), facts: merging(nil), refused: RuleRemoval, says: "webhook"},
		{name: "our new entry is dropped", steps: logs(total, total, both, total), facts: merging(nil), refused: RuleRemoval},
		{name: "they removed it", steps: logs(both, total, both, total), facts: merging(nil), silent: true},
		{name: "we removed it", steps: logs(both, both, total, total), facts: merging(nil), silent: true},
		{name: "their new pattern is dropped", steps: logs(total, forbidding, total, total), facts: merging(nil), refused: RuleForbid},
		{name: "they dropped the pattern", steps: logs(forbidding, total, forbidding, total), facts: merging(nil), silent: true},
		{name: "the base is cut off", steps: logs(both, total, both, total), says: "this clone is shallow",
			facts: merging(func(c *Commit, r *memoryRepo) { c.Shallow, r.bases = true, nil })},
		{name: "a squashed subtree", steps: logs(total, webhook, total, total), silent: true,
			facts: merging(func(_ *Commit, r *memoryRepo) { r.parentMessage = "Squashed 'lib/' content\n\ngit-subtree-dir: lib" })},
		{name: "a whole subtree", steps: logs(total, webhook, total, total), silent: true,
			facts: merging(func(c *Commit, _ *memoryRepo) {
				c.Parents[1].Changes = []Change{{OldPath: "errors.txt", Path: "errors.txt", OldID: webhook}, {Path: "lib/errors.txt", ID: webhook}}
			})},
	})
}

func TestJudgeSettings(t *testing.T) {
	then := func(message string) []step { return []step{start, {message, code}} }
	from := func(change func(*Settings)) func(*Commit, *memoryRepo) {
		return func(c *Commit, _ *memoryRepo) {
			c.Parents[0].Settings = new(DefaultSettings())
			change(c.Parents[0].Settings)
		}
	}
	defaults := from(func(*Settings) {})
	off := func(r *RuleSettings) { r.Undo = "off" }
	docs := func(more ...string) func(*RuleSettings) {
		return func(r *RuleSettings) { r.Docs = append(r.Docs, more...) }
	}
	loose := func(name string, settings func(*RuleSettings), facts func(*Commit, *memoryRepo)) judgeCase {
		return judgeCase{name: name, steps: then("chore: a"), settings: settings, facts: facts, refused: RuleSettingsLoosened, says: name}
	}
	runCases(t, []judgeCase{
		loose("gate.undo goes from block to off", off, defaults),
		loose("gate.scope goes from all-code to fixes", nil, from(func(s *Settings) { s.Gate.Scope = "all-code" })),
		loose(`gate.types gains "wip"`, func(r *RuleSettings) { r.Types = []string{"wip", "chore"} }, defaults),
		loose(`gate.exempt_authors gains "me"`, func(r *RuleSettings) { r.ExemptAuthors = []string{"me"} }, defaults),
		loose(`gate.docs gains "*"`, docs("*"), defaults),
		loose(`no longer heeds "!prompt.md"`, nil, from(func(s *Settings) { docs("!prompt.md")(&s.Gate) })),
		loose(`log.notes names "notes.txt"`, nil, func(c *Commit, r *memoryRepo) {
			from(func(s *Settings) { s.Log.Notes = "diary.txt" })(c, r)
			r.trees[commitID(0)]["notes.txt"] = "code"
		}),
		{name: "stricter", steps: then("chore: a"), settings: docs("!prompt.md"), facts: defaults, silent: true},
		{name: "a pattern that adds nothing", steps: then("chore: a"), settings: docs("docs/*.md"), facts: defaults, silent: true},
		{name: "with a reason", steps: then("chore: a\n\nLoosens-Gate: too noisy"), settings: off, facts: defaults, says: "off): too noisy"},
		{name: "with no words", steps: then("chore: a\n\nLoosens-Gate: -"), settings: off, facts: defaults, refused: RuleSettingsLoosened},
		{name: "by a revert", steps: then("revert: stricter"), settings: off, facts: defaults, says: "note: this revert loosens"},
		{name: "as errlog comes in", steps: then("chore: a"), settings: off, silent: true},
		{name: "not yet landed", steps: then("update"), settings: docs("*.py"), refused: RuleMarker, says: "land them first",
			facts: func(c *Commit, _ *memoryRepo) { c.Base = new(DefaultSettings()) }},
	})
}

func TestJudgeResolving(t *testing.T) {
	with := func(log string) files { return files{"errors.txt": log, "app.py": "print(1)\n"} }
	resolving := []step{start, {"fix: a", with(fixed(total) + webhook)}}
	adding := func(src string) []step { return []step{{"docs: a", logOf(webhook)}, {"fix: a", with(webhook + src)}} }
	caused := func(cause string) []step {
		return adding(fixed(strings.Replace(total, "each line is rounded", cause, 1)))
	}
	var bulk string
	for n := range maxResolved + 1 {
		bulk += strings.Replace(fixed(total), "total", fmt.Sprint("total ", n), 1)
	}
	runCases(t, []judgeCase{
		{name: "made FIXED", steps: resolving, silent: true},
		{name: "added FIXED", steps: adding(fixed(total)), silent: true},
		{name: "added OPEN", steps: adding(total), refused: RuleMarker, says: "put (AREA: total is off)"},
		{name: "in bulk", steps: adding(bulk), refused: RuleMarker},
		{name: "with a COMMIT", steps: adding(fixed(total) + "  COMMIT: 1234567\n"), refused: RuleMarker},
		{name: "with a commit before", steps: []step{start, theFix, resolving[1]}, refused: RuleMarker},
		{name: "all code", steps: resolving, settings: func(r *RuleSettings) { r.Scope = "all-code" }, refused: RuleMarker, says: "put (AREA: total is off)"},
		{name: "its fixup", steps: append(resolving, step{"fixup! fix: a", files{"b.py": "b"}}), silent: true},
		{name: "no right to a forbidden line", steps: adding(fixed(total) + "  FORBID: print\n"), refused: RuleForbid},
		{name: "a placeholder", steps: caused("N/A."), refused: RuleMarker, says: "its CAUSE is N/A."},
		{name: "in Chinese", steps: caused("原因不明"), refused: RuleMarker, says: "does not say"},
		{name: "a note to come back", steps: caused("TODO: investigate"), refused: RuleMarker, says: "does not say"},
		{name: "a cause that starts like one", steps: caused("unknown keys are dropped"), silent: true},
		{name: "the AREA again", steps: caused("Total is off!"), refused: RuleMarker, says: "repeats its AREA"},
		{name: "the ERROR again", steps: caused("got 10.01"), refused: RuleMarker, says: "repeats its ERROR"},
	})
}

func TestJudgeFlags(t *testing.T) {
	const none = "flags: []"
	naming := func(log string) []step { return []step{{"docs: a", logOf(log)}, {"fix: a (AREA: total is off)", code}} }
	on := func(month time.Month) func(*Commit, *memoryRepo) {
		return func(c *Commit, _ *memoryRepo) { c.Time = time.Date(2027, month, 20, 0, 0, 0, 0, time.UTC) }
	}
	forbidding := total + "  FORBID: eval\n"
	edited := func(message, log string) []step { return []step{{"docs: a", logOf(forbidding)}, {message, logOf(log)}} }
	runCases(t, []judgeCase{
		{name: "fixed long before", steps: naming(fixed(total)), facts: on(time.June), says: "old-entry"},
		{name: "fixed lately", steps: naming(fixed(total)), facts: on(time.January), says: none},
		{name: "open for long", steps: naming(total), facts: on(time.June), says: none},
		{name: "other files", steps: naming(total + "  FILES: billing/\n"), says: "other-files"},
		{name: "its own files", steps: naming(total + "  FILES: *.py\n"), says: none},
		{name: "a refactor of a crash", steps: []step{start, {"refactor: stop the crash on save", code}}, says: "reads-as-fix"},
		{name: "a plain refactor", steps: []step{start, {"refactor: split the parser", code}}, says: none},
		{name: "a typo", steps: []step{start, {"chore: fix a typo", code}}, says: none},
		{name: "a pattern is dropped", steps: edited("docs: b", total), refused: RuleForbid, says: "drops a pattern"},
		{name: "and on purpose", steps: edited("docs: b (AREA: total is off)", total), says: "gives up the FORBID eval"},
		{name: "a pattern is narrowed", steps: edited("docs: b", forbidding+"  FILES: a.py\n"), says: "in all files but a.py"},
		{name: "a fix is given up", steps: []step{start, theFix, {"feat: a (AREA: total is off)", files{"invoice.py": buggy}}}, says: "gives up the fix"},
		{name: "a large file", steps: []step{start, {"feat: a", code}}, says: "note: text files over 1 MB",
			facts: func(_ *Commit, r *memoryRepo) { r.tooLarge = []string{"app.py"} }},
	})
}
