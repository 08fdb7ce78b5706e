package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/gate/undo"
)

// files is a tree: the contents of each path. In a change, "" deletes the file.
type files = map[string]string

// step is a commit: its message, and the files that it writes.
type step struct {
	message string
	writes  files
}

// memoryRepo is a history in memory, with the look-ups that Judge needs.
type memoryRepo struct {
	trees         map[string]files
	links         []*Link
	stored        []Stored
	parsed        map[string]*entry.File
	unstaged      Unstaged
	bases         []Parent
	parentMessage string
	tooLarge      []string
}

func (r *memoryRepo) Edits(changes []Change) []Edit {
	var edits []Edit
	for _, c := range changes { // a file's contents are its id
		edits = append(edits, Edit{OldPath: c.OldPath, Path: c.Path, Old: c.OldID, New: c.ID})
	}
	return edits
}

func (r *memoryRepo) Log(commit string) entry.Log {
	src, ok := r.trees[commit]["errors.txt"]
	if !ok {
		return nil
	}
	if r.parsed[src] == nil {
		r.parsed[src] = entry.Parse("errors.txt", src)
	}
	return entry.Log{r.parsed[src]}
}

func (r *memoryRepo) HasText(commit, text string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.trees[commit])), func(src string) bool { return strings.Contains(src, text) })
}

func (r *memoryRepo) File(commit, path string) string { return r.trees[commit][path] }
func (r *memoryRepo) Message(string) string           { return r.parentMessage }
func (r *memoryRepo) MergeBases(_, _ string) []Parent { return r.bases }
func (r *memoryRepo) TooLarge() []string              { return r.tooLarge }
func (r *memoryRepo) Unmerged() []Stored              { return r.stored }
func (r *memoryRepo) Unstaged() Unstaged              { return r.unstaged }
func (r *memoryRepo) Find([]undo.Key) []*Link         { return r.links }
func (r *memoryRepo) Touching([]string) []*Link       { return r.links }

func (r *memoryRepo) Related(string, entry.Log, []*Link, []*entry.Entry) []*Link { return r.links }

// commitID is the id of the nth step, from 0.
func commitID(n int) string { return fmt.Sprintf("c0ffee%02d", n) }

// play makes a commit of each step, and gives the facts of the last.
func play(steps []step) (*Commit, *memoryRepo) {
	r := &memoryRepo{trees: map[string]files{}, parsed: map[string]*entry.File{}}
	var c *Commit
	for n, s := range steps {
		id, parent := commitID(n), commitID(n-1)
		c = &Commit{Message: ParseMessage(s.message), Repo: r, Fixes: r, Parents: []Parent{{ID: parent, Log: r.Log(parent)}}}
		tree := files{}
		maps.Copy(tree, r.trees[parent])
		for _, path := range slices.Sorted(maps.Keys(s.writes)) {
			c.Changes = append(c.Changes, Change{OldPath: path, Path: path, OldID: tree[path], ID: s.writes[path]})
			tree[path] = s.writes[path]
		}
		maps.DeleteFunc(tree, func(_, contents string) bool { return contents == "" })
		r.trees[id] = tree
		c.Log = r.Log(id)
		if n == len(steps)-1 {
			break
		}
		r.stored = append(r.stored, Stored{id, s.message, parent})
		l := LinkOf(id, c.Message)
		for _, change := range c.Changes {
			if NewPolicy(DefaultSettings()).IsCode(change.Path) {
				l.Files = append(l.Files, change.Path)
			}
		}
		l.Bind(r.Log(parent), c.Log)
		l.Fix = undo.NewFix(r.Edits(NewPolicy(DefaultSettings()).Guarded(c.Changes)))
		for _, e := range r.Edits(c.Changes) {
			l.Tests = append(l.Tests, testcase.Gave(e.Path, e.Old, e.New)...)
		}
		r.links = append(r.links, l)
	}
	return c, r
}

// judgeCase is a history, and what Judge must make of its last commit.
type judgeCase struct {
	name     string
	steps    []step
	settings func(*RuleSettings)
	facts    func(*Commit, *memoryRepo)
	refused  Rule
	says     string // a part of the verdict, as describe puts it
	silent   bool   // no warning and no note
}

func describe(v Verdict) string {
	return fmt.Sprintf("%sexempt: %s\nflags: %v", v.Text(""), strings.Join(v.Exemptions, "; "), v.Flags)
}

func runCases(t *testing.T, cases []judgeCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			c, r := play(test.steps)
			if test.facts != nil {
				test.facts(c, r)
			}
			settings := DefaultSettings()
			if test.settings != nil {
				test.settings(&settings.Gate)
			}
			v := Judge(c, NewPolicy(settings))
			var refused Rule
			if !v.OK() {
				refused = v.Refusal.Rule
			}
			if refused != test.refused || !strings.Contains(describe(v), test.says) || (test.silent && v.Text("") != "") {
				t.Errorf("want the refusal %q and the words %q, got:\n%s", test.refused, test.says, describe(v))
			}
		})
	}
}

const (
	total   = "[2027-01-02] AREA: total is off\n  ERROR: got 10.01\n  CAUSE: each line is rounded\n  FIX: round once\n  STATUS: OPEN\n"
	webhook = "[2027-01-03] AREA: webhook is off\n  ERROR: timeout\n  CAUSE: no retry\n  FIX: retry\n  STATUS: OPEN\n"
	buggy   = "def total(prices, rate):\n    return sum(round(p * rate, 2) for p in prices)\nprint(total([1], 2))\n"
	mended  = "def total(prices, rate):\n    return round(sum(p * rate for p in prices), 2)\nprint(total([1], 2))\n"
)

var (
	code   = files{"app.py": "print(1)\n"}
	start  = step{"feat: start", files{"errors.txt": total + webhook, "invoice.py": buggy}}
	theFix = step{"fix: round once (AREA: total is off)", files{"invoice.py": mended}}
)

func fixed(log string) string { return strings.ReplaceAll(log, "OPEN", "FIXED") }

func logOf(src string) files { return files{"errors.txt": src} }

func at(stage Stage) func(*Commit, *memoryRepo) {
	return func(c *Commit, _ *memoryRepo) { c.Stage = stage }
}

// mergeOf gives the last commit the nth as a second parent.
func mergeOf(n int) func(*Commit, *memoryRepo) {
	return func(c *Commit, r *memoryRepo) {
		c.Parents = append(c.Parents, Parent{ID: commitID(n), Log: r.Log(commitID(n))})
	}
}

func TestJudgeMarkers(t *testing.T) {
	then := func(message string) []step { return []step{start, {message, code}} }
	scope := func(s string) func(*RuleSettings) { return func(r *RuleSettings) { r.Scope = s } }
	again := []step{{"feat: start", logOf(fixed(total))}, {"fix: a (AREA: total is off)", code}}
	onDisk := func(u Unstaged) func(*Commit, *memoryRepo) {
		return func(c *Commit, r *memoryRepo) {
			u.Log = entry.Log{entry.Parse("errors.txt", total)}
			c.Stage, r.unstaged = Staged, u
		}
	}
	unstaged := []step{{"feat: start", logOf(webhook)}, {"fix: a (AREA: total is off)", code}}
	runCases(t, []judgeCase{
		{name: "a logged fix", steps: then("fix: a (AREA: total is off)"), silent: true},
		{name: "an unmarked fix", steps: then("fix: the total is off"), refused: RuleMarker, says: "the nearest logged AREAs"},
		{name: "no type", steps: then("update"), refused: RuleMarker, says: "start the subject with its type"},
		{name: "an unknown entry", steps: then("fix: a (AREA: nothing like it)"), refused: RuleUnlogged, says: "--area 'nothing like it'"},
		{name: "two entries fit", steps: then("fix: a (AREA: is off)"), refused: RuleUnlogged, says: "more than one AREA"},
		{name: "a type", steps: then("feat: a"), says: "type feat"},
		{name: "a trailer", steps: then("update\n\nNot-A-Fix: a new flag"), says: "Not-A-Fix: a new flag"},
		{name: "all code", steps: then("feat: a"), settings: scope("all-code"), refused: RuleMarker},
		{name: "fix subjects", steps: then("update"), settings: scope("fix-subjects"), says: "not a fix's"},
		{name: "docs", steps: []step{start, {"fix: typo", files{"README.md": "a"}}}, says: NoCode},
		{name: "a message alone", steps: []step{start, {"fix: a", nil}}, facts: at(MessageOnly), refused: RuleMarker},
		{name: "a merge", steps: then("fix things up"), facts: mergeOf(0), says: "merge"},
		{name: "a revert", steps: then("Revert \"a\"\n\nThis reverts commit abcdef12."), says: "revert"},
		{name: "a bot", steps: then("Bump a"), facts: func(c *Commit, _ *memoryRepo) { c.Author.Name = "Renovate Bot" }, says: "author"},
		{name: "a staged fixup", steps: then("fixup! feat: start"), facts: at(Staged), says: "to be squashed"},
		{name: "a fixup is its target", steps: then("fixup! feat: st"), says: "type feat"},
		{name: "a fixup by a letter", steps: then("fixup! f"), says: "to be squashed"},
		{name: "a fix by a letter", steps: []step{{"fix: a typo", start.writes}, {"fixup! f", code}}, refused: RuleMarker},
		{name: "a squash by id", steps: then("squash! " + commitID(0)), says: "type feat"},
		{name: "an amend rewords", steps: then("amend! feat: start\n\nfix: a"), refused: RuleMarker},
		{name: "a fixup with no target", steps: then("fixup! nothing"), refused: RuleMarker, says: "not on this branch"},
		{name: "no log", steps: []step{{"fix: a", code}}, says: "there is no log"},
		{name: "a deleted log", steps: []step{{"fix: a", code}}, facts: func(c *Commit, _ *memoryRepo) { c.ExpectsLog = true }, refused: RuleMarker},
		{name: "fixed before", steps: again, says: "was FIXED before"},
		{name: "fixed before, and refused", steps: again, settings: func(r *RuleSettings) { r.RequireOpen = true }, refused: RuleMarker},
		{name: "no cause", steps: []step{{"docs: a", logOf("[2027-01-02] AREA: half written\n")}, {"fix: a (AREA: half written)", code}},
			refused: RuleMarker, says: "lacks its ERROR or its CAUSE"},
		{name: "not staged", steps: unstaged, facts: onDisk(Unstaged{}), refused: RuleUnlogged, says: "is not staged"},
		{name: "named paths", steps: unstaged, facts: onDisk(Unstaged{NamedPaths: true}), refused: RuleUnlogged, says: "only the paths"},
		{name: "a linked log", steps: unstaged, facts: onDisk(Unstaged{Symlink: true}), refused: RuleUnlogged, says: "is a link"},
	})
}

func TestJudgeLog(t *testing.T) {
	runCases(t, []judgeCase{
		{name: "a lint error", steps: []step{start, {"docs: a", logOf(total + webhook + "[2027-01-04] AREA: bare\n")}}, refused: RuleLint, says: "3 errors"},
		{name: "a lost entry", steps: []step{start, {"docs: a", logOf(total)}}, refused: RuleRemoval, says: "webhook is off"},
		{name: "a lost log", steps: []step{start, {"docs: a", logOf("")}}, refused: RuleRemoval},
		{name: "a reason", steps: []step{start, {"docs: a\n\nRemoves-Entry: a duplicate", logOf(total)}}, says: "a duplicate"},
		{name: "a reason in a fixup", steps: []step{start, {"fixup! feat: start\n\nRemoves-Entry: a duplicate", logOf(total)}}, says: "a duplicate"},
		{name: "no reason by a loose target", steps: []step{{start.message + "\n\nRemoves-Entry: a duplicate", start.writes}, {"fixup! f", logOf(total)}}, refused: RuleRemoval},
		{name: "a merge loses one", steps: []step{start, {"Merge", logOf(total)}}, facts: mergeOf(0), refused: RuleRemoval},
	})
}

func TestJudgeUndo(t *testing.T) {
	back := files{"invoice.py": buggy}
	undoing := func(message string, between ...step) []step {
		return slices.Concat([]step{start, theFix}, between, []step{{message, back}})
	}
	mode := func(m string) func(*RuleSettings) { return func(r *RuleSettings) { r.Undo = m } }
	revert := step{"Revert \"fix\"\n\nThis reverts commit " + commitID(1) + ".", back}
	reapply := step{"Reapply \"fix\"\n\nThis reverts commit " + commitID(2) + ".", theFix.writes}
	remade := step{"feat: as before", theFix.writes}
	reworded := step{"docs: a", logOf(strings.Replace(total, "total is off", "sum is a cent too high", 1) + webhook)}
	runCases(t, []judgeCase{
		{name: "undone", steps: undoing("feat: a"), refused: RuleUndo, says: "invoice.py:2: + return sum(round("},
		{name: "only warned of", steps: undoing("feat: a"), settings: mode("warn"), says: "warning [undo]"},
		{name: "switched off", steps: undoing("feat: a"), settings: mode("off"), silent: true},
		{name: "on purpose", steps: undoing("feat: a (AREA: total is off)"), says: "on purpose"},
		{name: "a fixup of the fix", steps: undoing("fixup! " + theFix.message), facts: at(Staged), silent: true},
		{name: "a fixup of anything", steps: undoing("fixup! fi"), facts: at(Staged), refused: RuleUndo},
		{name: "a fixup of a revert", steps: undoing("fixup! revert: a", step{"revert: a", code}), facts: at(Staged), says: "takes out the fix"},
		{name: "uncommitted", steps: undoing(""), facts: at(Uncommitted), refused: RuleUndo},
		{name: "in a file not asked about", steps: undoing(""), silent: true,
			facts: func(c *Commit, _ *memoryRepo) { c.Stage, c.Only = Uncommitted, []string{"app.py"} }},
		{name: "during a revert", steps: undoing(""), says: "under way",
			facts: func(c *Commit, _ *memoryRepo) { c.Stage, c.Reverting = Uncommitted, true }},
		{name: "reverted earlier", steps: undoing("feat: a", revert, remade), silent: true},
		{name: "reapplied", steps: undoing("feat: a", revert, reapply), refused: RuleUndo},
		{name: "retired on purpose", steps: undoing("feat: a", step{"feat: b (AREA: total is off)", back}, remade), silent: true},
		{name: "the entry is reworded", steps: undoing("feat: a", reworded), refused: RuleUndo, says: "sum is a cent too high"},
		{name: "shallow", steps: []step{start, {"feat: a", code}}, says: "saw only part",
			facts: func(c *Commit, _ *memoryRepo) { c.MissingHistory = "this clone is shallow" }},
	})
}

func TestJudgeForbid(t *testing.T) {
	forbidding := step{"feat: start", files{"errors.txt": total + "  FILES: src/\n  FORBID: eval\\(\n", "src/old.py": "eval(old)\n"}}
	adds := files{"src/a.py": "x = 1\neval(x)\n"}
	runCases(t, []judgeCase{
		{name: "added", steps: []step{forbidding, {"feat: a", adds}}, refused: RuleForbid, says: "src/a.py:2: + eval(x)"},
		{name: "on purpose", steps: []step{forbidding, {"feat: a (AREA: total is off)", adds}}, says: "on purpose"},
		{name: "outside its files", steps: []step{forbidding, {"feat: a", files{"a.py": "eval(x)\n"}}}, silent: true},
		{name: "moved", steps: []step{forbidding, {"feat: a", files{"src/old.py": "", "src/new.py": "  eval(old)\n"}}}, silent: true},
		{name: "renamed out", steps: []step{forbidding, {"feat: a", files{"src/old.py": "eval(old)\n"}}}, says: "does not cover",
			facts: func(c *Commit, _ *memoryRepo) { c.Changes[0].Path = "old.py" }},
	})
}

func (r *memoryRepo) Blob(name string) string {
	if commit, path, _ := strings.Cut(name, ":"); r.trees[commit] != nil {
		return r.trees[commit][path]
	}
	return name // a file's contents are its id
}
