package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// RuleUnlogged is broken by a marker in the subject that names no entry.
	RuleUnlogged Rule = "unlogged"
	// RuleMarker is broken by a fix that names no entry with an ERROR and a CAUSE.
	RuleMarker Rule = "marker"
)

// NoCode is the exemption of a commit that changes no code.
const NoCode = "no code changed"

func (j *judge) marker() *Problem {
	if j.target != nil && j.target.loose && j.Stage == Committed {
		trial := *j
		trial.Message, trial.target, trial.verdict = j.squashed(), &fixupTarget{Stored: j.target.Stored}, Verdict{}
		trial.findEntries()
		if problem := trial.marker(); problem != nil {
			return problem
		}
		return j.exempt("to be squashed")
	}
	switch {
	case j.isMerge():
		return j.exempt("merge")
	case j.Message.IsRevert():
		return j.exempt("revert")
	case j.Stage != Committed && j.written.Amends() != "":
		return j.exempt("to be squashed")
	case j.policy.exempts(j.Author):
		return j.exempt("author " + j.Author.Name)
	case !j.code:
		return j.exempt(NoCode)
	}
	problem := j.checkMarkers()
	if problem != nil && j.Stage == Staged {
		j.explainUnstaged(problem)
	}
	return problem
}

func (j *judge) checkMarkers() *Problem {
	for _, m := range j.Message.Markers {
		if m.Binding && len(j.Log.Find(m.Text).Named()) == 0 {
			return Unnamed(j.Log, m.Text)
		}
	}
	named := j.verdict.Entries
	if j.policy.Gate.Scope == "all-code" {
		named = j.marked
	}
	explained := slices.DeleteFunc(slices.Clone(named), func(e *entry.Entry) bool { return lack(e) != "" })
	excuse := j.notAFix()
	switch {
	case len(explained) > 0 && j.target != nil: // a fixup follows its fix by design
		return nil
	case len(explained) > 0:
		return j.fixedBefore(explained, excuse == "")
	case excuse != "":
		return j.exempt(excuse)
	case len(named) > 0:
		e, missing := named[0], ""
		if e.Error == "" {
			missing = " --error TEXT"
		}
		return &Problem{
			Rule: RuleMarker, File: e.File.Path, Line: e.Line,
			Message: fmt.Sprintf("the entry %q %s", brief(e.Area), lack(e)),
			Hints:   []string{"errlog edit " + e.ID() + missing + " --cause TEXT", "then stage the log, and commit again"},
		}
	}
	return j.unmarked()
}

// loggedHere is the entry that an unmarked commit most likely means: the only one that it adds or resolves.
func (j *judge) loggedHere() *entry.Entry {
	entries := j.verdict.Entries
	if len(entries) == 0 && len(j.Parents) > 0 {
		change := j.compareLogs(j.Parents[0].Log, j.Log)
		entries = change.resolved()
		if len(entries) == 0 {
			entries = change.Added
		}
	}
	if len(entries) != 1 {
		return nil
	}
	return entries[0]
}

// notAFix says why a code commit needs no marker, if it does not.
func (j *judge) notAFix() string {
	kind := j.Message.Type()
	declared := kind != "" && j.policy.declares(kind)
	saysFix := j.Message.fixWord(declared) != ""
	reason := j.Message.Reason("Not-A-Fix")
	switch routine := j.Message.routine(); {
	case j.policy.Gate.Scope == "all-code", among(kind, fixTypes) && routine == "":
		return ""
	case declared && !saysFix:
		return "type " + kind
	case reason != "":
		return "Not-A-Fix: " + reason
	case routine != "":
		return routine
	case (declared || j.policy.Gate.Scope == "fix-subjects") && saysFix && j.onlyTooling():
		return "only tests or CI changed"
	case j.policy.Gate.Scope == "fix-subjects" && !saysFix:
		return "the subject is not a fix's"
	}
	return ""
}

// onlyTooling reports whether the commit is what others would type test: or ci:.
func (j *judge) onlyTooling() bool {
	product := func(c Change) bool {
		top, _, _ := strings.Cut(c.Path, "/")
		ci := among(top, ".github .gitlab .gitlab-ci.yml .circleci .buildkite .travis.yml azure-pipelines.yml bitbucket-pipelines.yml Jenkinsfile")
		return j.policy.IsCode(c.Path) && !ci && !testcase.IsTestFile(c.Path)
	}
	return len(j.Changes) > 0 && !slices.ContainsFunc(j.Changes, product)
}

// howToName tells an unmarked commit the shortest way to its entry.
func (j *judge) howToName() []string {
	const add = "errlog add --area TEXT --error TEXT --cause TEXT"
	// Elsewhere, an entry that the commit makes FIXED names itself.
	needsMarker := j.Unversioned || j.policy.Gate.Scope == "all-code"
	if own := j.loggedHere(); own != nil {
		way := fmt.Sprintf("if it fixes %q, which it logs, put %s in the commit message", brief(own.Area), MarkerFor(own))
		if own.Status != entry.Fixed && !needsMarker {
			way += fmt.Sprintf("\nor run errlog resolve %s --fix TEXT, and stage the log", own.ID())
		}
		return []string{way, "if it fixes another error, log that: " + add}
	}
	about := j.Message.Subject
	if n := len(j.Message.Markers); n > 0 {
		about = j.Message.Markers[n-1].Text
	}
	near := nearest(j.Log, about)
	switch {
	case j.Unversioned:
		return []string{"log it first: " + add, "then put (AREA: <the same text>) in the commit message" + near}
	case needsMarker:
		return []string{"log it first: " + add, "then stage the log, and put (AREA: <the same text>) in the commit message" + near}
	}
	return []string{
		"log it first: " + add + " --fix TEXT --status FIXED",
		"then stage the log with the fix; if it is logged already, put (AREA: <its text>) in the commit message" + near,
	}
}

func (j *judge) unmarked() *Problem {
	p := &Problem{Rule: RuleMarker, Message: "this fix names no logged error", Hints: j.howToName()}
	word := j.Message.FixWord()
	undeclared := word == ""
	if undeclared {
		p.Message = "this commit changes code and names no logged error"
	}
	switch types := j.policy.Gate.Types; {
	case j.Message.Amends() != "":
		p.Hints = append(p.Hints, "the commit that it amends is not on this branch: squash it, or reword it")
	case undeclared && j.policy.Gate.Scope == "fixes" && len(types) > 0:
		p.Hints = append(p.Hints, fmt.Sprintf("if it fixes nothing, start the subject with its type, such as %q", types[0]+":"))
	case !undeclared && j.policy.Gate.Scope != "all-code" && !among(j.Message.Type(), fixTypes):
		p.Hints = append(p.Hints, fmt.Sprintf(`%q makes this a fix; if it is none, say why in a "Not-A-Fix: <reason>" trailer`, brief(word)))
	}
	return p
}

// Unnamed explains why a text names no entry, and what to do.
func Unnamed(log entry.Log, name string) *Problem {
	shown := text.Clip(text.Line(name), 120)
	if m := log.Find(name); m.Ambiguous {
		return &Problem{
			Rule: RuleUnlogged, Message: fmt.Sprintf("%q fits more than one AREA:%s", shown, Choices(m.Entries)),
			Hints: []string{"give the whole AREA, or the id"},
		}
	}
	return &Problem{Rule: RuleUnlogged, Message: fmt.Sprintf("no logged error is named %q", shown), Hints: []string{
		"log it first: errlog add --area " + text.ShellQuote(shown) + " --error TEXT --cause TEXT",
		"then stage the log with the fix" + nearest(log, name),
	}}
}

// nearest lists the AREAs that a text may have meant, as further lines of a hint.
func nearest(log entry.Log, name string) string {
	if near := log.Nearest(name, 3); len(near) > 0 {
		return "\nthe nearest logged AREAs:" + Choices(near)
	}
	return ""
}

// fixedBefore remarks on entries that were FIXED already: the error has come back.
func (j *judge) fixedBefore(entries []*entry.Entry, needed bool) *Problem {
	var notes []string
	for _, e := range entries {
		if j.wasFixed(e) {
			notes = append(notes, fmt.Sprintf("%q was FIXED before (CAUSE: %s); if it came back, run errlog reopen %s",
				brief(e.Area), brief(e.Cause), e.ID()))
		}
	}
	if needed && j.policy.Gate.RequireOpen && len(notes) == len(entries) {
		return &Problem{
			Rule: RuleMarker, Message: notes[0], File: entries[0].File.Path, Line: entries[0].Line,
			Hints: []string{"gate.require_open is set, so reopen it and stage the log"},
		}
	}
	j.note(notes...)
	return nil
}

// wasFixed reports whether the entry was FIXED before this commit, and still is.
func (j *judge) wasFixed(e *entry.Entry) bool {
	if len(j.Parents) == 0 || j.Unversioned || e.Status != entry.Fixed {
		return false
	}
	// A longer SEEN shows that it was reopened and fixed again since.
	return slices.ContainsFunc(j.Parents[0].Log.WithArea(e.Area), func(old *entry.Entry) bool {
		return old.Date == e.Date && old.Status == entry.Fixed && len(old.Seen) >= len(e.Seen)
	})
}

// explainUnstaged rewords a refusal that the log in the work tree would not get.
func (j *judge) explainUnstaged(p *Problem) {
	disk := j.Repo.Unstaged()
	trial := *j
	trial.Log, trial.verdict = disk.Log, Verdict{}
	trial.findEntries()
	if len(trial.verdict.Entries) == 0 || trial.checkMarkers() != nil {
		offerFailure(p, disk.LastFailure)
		return
	}
	e := trial.verdict.Entries[0]
	p.File, p.Line = e.File.Path, e.Line
	logged := fmt.Sprintf("%q is logged in %s", text.Clip(text.Line(e.Area), 120), p.File)
	switch {
	case disk.Symlink && p.File == j.policy.Log.File:
		p.Message = p.File + " is a link, and git stores only the link"
		p.Hints = []string{"set log.file in " + SettingsFile + " to the file itself"}
	case disk.NamedPaths:
		p.Message = logged + ", but this commit takes only the paths that it names"
		p.Hints = []string{"git add " + text.ShellQuote(p.File) + ", and name it in the commit too"}
	default:
		p.Message = logged + ", but that is not staged"
		p.Hints = []string{"git add " + text.ShellQuote(p.File) + ", then commit again"}
	}
}

// offerFailure rewords a hint to log the error so that it takes the failure that errlog saw last.
func offerFailure(p *Problem, failure string) {
	for i, h := range p.Hints {
		if failure != "" && strings.Contains(h, "errlog add ") && strings.Contains(h, "--error TEXT") {
			p.Hints[i] = strings.Replace(h, "--error TEXT", "--last-failure", 1) +
				fmt.Sprintf("\nthe last failure was %q; for another error, give --error TEXT", brief(failure))
		}
	}
}
