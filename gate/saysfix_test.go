package gate

import "testing"

func TestFixWord(t *testing.T) {
	for message, want := range map[string]string{
		"fix: a": "fix", "Hotfix(ui)!: a": "hotfix", "fix: typo": "fix", "[AB-1] fix: a": "fix", "🐛 round once": "fix", "[BUGFIX] a": "bugfix",
		"Fixed the total": "fixed", "feat: fixes the total": "fixes", "net/http: fix a leak": "fix", "chore(a:b): fix it": "fix",
		"AB-12 avoid a crash on exit": "crash", "The pager doesn’t close": "doesn't", "Prevent a second charge": "prevent",
		"Add missing lock": "add missing", "Add a lock to stop a deadlock": "deadlock", "Round once\n\nFixes #12": "fixes",
		"Fix date formatting": "fix", "Fix whitespace handling": "fix", "Fix crash when the README is empty": "fix",

		"修复登录失败的问题": "修复", "ログインの不具合を直す": "不具合", "Corrige el total": "corrige", "Correção do total": "correção",
		"Rundungsfehler behoben": "behoben", "Corrigé le total": "corrigé", "Исправлена ошибка округления": "исправлена",
		"修复错别字": "", "Исправил опечатку": "", "Добавил фикстуры": "", "Tippfehler korrigiert": "",

		"Fix/total rounding (#12)": "fix", "Bugfix/AB-12 total": "bugfix", "AB-1/fix: a": "fix", "fix登录失败": "fix", "修改bug": "bug",
		"Bump the timeout to fix a crash": "fix", "Release 2 locks to fix a deadlock": "fix", "fix(deps): pin yaml, which crashes": "fix",
		"Bug 12 - Add export": "", "Bug 12 - total is off": "bug", "Use fixed seed": "", "Resolve merge conflicts": "", "Add deadlock detection": "", "fix(deps): update module a to v2.1.0": "",
		"Répartir la charge": "", "Agregar página de soluciones": "", "添加解决方案页面": "", "名前解決を追加": "", "値を直接渡す": "",

		"docs: fix a typo": "", "style(css): fix spacing": "", "ci: fix typo in workflow": "", "test: fix flaky test": "",
		"fixtures: add one": "", "feat: fixed-width columns": "", "Use a fixed size buffer": "", "feat: add a fix": "", "prefix it": "",
		"Add the --fix flag": "", "Add a regression test": "", "Add a page for broken links": "", "Add export\n\nFixes #12": "",
		"Fix typo": "", "Fix a few type warnings": "", "Correction du total": "correction", "Use a pool\n\nIt is quicker.\n\nOthers are working on a fix for the crash.": "", "Fix some formatting": "", "refactor: avoid a crash": "", "Export (#9)\n\n* fix lint\n* fix a crash": "",
		"Revert \"fix: a\"\n\nThis reverts commit abcdef1.": "", "Merge branch 'fix'": "", "[pre-commit.ci] auto fixes from pre-commit.com hooks": "",
	} {
		if got := ParseMessage(message).FixWord(); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestCosmetic(t *testing.T) {
	for subject, want := range map[string]bool{
		"fix: typo in the help": true, "fix(docs): the example": true, "fix: lint errors": true, "fix(lint): shadowed name": true,
		"fix: round once": false, "fix(comments): replies are lost": false, "fix: link to the wrong user": false,
	} {
		if got := ParseMessage(subject).Cosmetic(); got != want {
			t.Errorf("%q: got %v", subject, got)
		}
	}
}

func TestIssue(t *testing.T) {
	for message, want := range map[string]string{
		"fix: a (#30)\n\nFixes #12.": "#12", "fix: a (#30)": "#30", "AB-12: round once": "AB-12", "fix: read UTF-8": "",
		"fix: a\n\nCloses: https://example.com/o/r/issues/7": "#7", "fix: a [PAY-3]": "PAY-3",
	} {
		if got := ParseMessage(message).Issue(); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestSubjectsThatNeedNoMarker(t *testing.T) {
	var cases []judgeCase
	for message, why := range map[string]string{
		"[AB-1] feat: a": "type feat", "AB-1: feat: a": "type feat", "AB-1 feat(ui): a": "type feat", "✨ feat: a": "type feat",
		"Merged PR 12: feat: a": "type feat", "feat：导出": "type feat", "feat（导出）：a": "type feat", ":sparkles: export": "type feat",
		"♻️ split the parser": "type refactor", "✨ parser: read tabs": "type feat",

		"AB-1, AB-2: feat: a": "type feat", "AB#12 | feat: a": "type feat", "Pull request #12: feat: a": "type feat", "Draft: feat: a": "type feat",
		"🛂 roles": "type feat", "🧑\u200d💻 quicker builds": "type chore",

		"Upgrade a from 1.0 to 1.1": "dependencies", "Release 2.0 beta 1": "a release", "Release foo-v1.2.3": "a release", "Release 2027-01-02": "a release", "Setting version to 1.2.3": "a release",
		"Update actions/checkout action to v4": "dependencies", "Update a requirement from ~1.0 to ~2.0": "dependencies",
		"fix(deps): update dependency a to v2": "dependencies", "Bump the npm group with 3 updates": "dependencies",
		"[AB-1] Revert \"a\"\n\nThis reverts commit abcdef1.": "revert", "Revert \"a\" (pull request #12)": "revert",
		"Update Makefile\n\nCo-authored-by: Test <test@example.com>":                                      "suggestion",
		"Squashed commit of the following:\n\ncommit abc\n\n    tweak\n\n    Not-A-Fix: only new colours": "Not-A-Fix",

		"1.0.1": "a release", "v2.0.0-rc.1": "a release", "Version Packages (#12)": "a release", "Release 2.0": "a release",
		"bump: version 1.0 → 1.1": "a release", "Bump version: 1.0 → 1.1": "a release", "[maven-release-plugin] prepare release a-1": "a release",
		"deps: update yaml": "dependencies", "Bump yaml from 1.0 to 1.1": "dependencies", "[pre-commit.ci] pre-commit autoupdate": "dependencies",

		"Revert \"a\"\n\nReverts owner/repo#11": "revert", "Revert \"a\" (#13)": "revert", "revert: a": "revert",
		"Revert \"Merge branch 'a'\"\n\nThis reverts merge request !12": "revert",

		"Apply suggestions from code review": "suggestion", "Apply 2 suggestion(s) to 1 file(s)": "suggestion",
		"Update src/app.py\n\nCo-authored-by: Test <test@example.com>": "suggestion",

		"ci: fix typo in workflow": "type ci", "test: fix flaky test": "type test", "chore: fix typo": "type chore",
		"chore: fix the banner\n\nNot-A-Fix: only new colours": "Not-A-Fix", "Fix the banner\n\nNot-A-Fix: only new colours": "Not-A-Fix",
	} {
		cases = append(cases, judgeCase{name: message, steps: []step{start, {message, code}}, says: why})
	}
	runCases(t, cases)
}

func TestSubjectsThatNeedAMarker(t *testing.T) {
	last := func(message string) []step { return []step{start, {message, code}} }
	bySubject := func(s *RuleSettings) { s.Scope = "fix-subjects" }
	ownType := func(s *RuleSettings) { s.Types = append(s.Types, "ui") }
	runCases(t, []judgeCase{
		{name: "a ticket before fix", steps: last("[AB-1] fix: a"), settings: bySubject, refused: RuleMarker},
		{name: "the word is named", steps: last("Avoid a crash on exit"), settings: bySubject, refused: RuleMarker, says: `"crash" makes this a fix`},
		{name: "no trailer excuses the type fix", steps: last("fix: a\n\nNot-A-Fix: only new colours"), refused: RuleMarker},
		{name: "the team's type outweighs a symptom", steps: last("ui: page for broken links"), settings: ownType, says: "type ui"},
		{name: "but not the word fix", steps: last("ui: fix the total"), settings: ownType, refused: RuleMarker},
		{name: "a fix to tests alone", steps: []step{start, {"Fix a flaky test", files{"test_app.py": "x\n"}}}, settings: bySubject, says: "only tests"},
		{name: "but not with code", steps: []step{start, {"Fix it", files{"test_app.py": "x\n", "app.py": "y\n"}}}, settings: bySubject, refused: RuleMarker},
		{name: "a number is no release", steps: last("12"), refused: RuleMarker},
		{name: "nor is releasing a lock", steps: last("Release the lock"), refused: RuleMarker},
		{name: "nor is a count", steps: last("Bump retries to 3"), refused: RuleMarker},
		{name: "nor a rate", steps: last("Update the rate to 0.19"), refused: RuleMarker},
		{name: "an update with no co-author", steps: last("Update src/app.py"), refused: RuleMarker},
	})
}
