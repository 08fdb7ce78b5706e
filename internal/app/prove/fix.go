package prove

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// fix is a change to take out of a tree that has it.
type fix struct {
	label   string   // for people: Uncommitted, or its commits
	with    string   // the tree
	changes []change // oldest first; a file may have several
	tested  []change // those in which to look for its tests
}

// errRewritten means that later changes keep a fix from being taken out.
var errRewritten = hint.New("its lines have changed since", "to name the test without a proof: errlog edit ENTRY --test PATH::NAME")

// testFolders hold what tests read, whatever a file there is named.
var testFolders = []string{"test", "tests", "testdata", "__tests__", "__snapshots__", "__mocks__", "__fixtures__", "fixtures", "test-utils"}

// servesTests reports whether a file belongs to the tests, and so is the same in both runs.
func servesTests(name string) bool {
	if path.Ext(name) == ".go" && !strings.Contains("/"+name, "/testdata/") {
		return testcase.IsTestFile(name) // any other is a package's code, whatever its folder is called
	}
	inTestFolder := slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool { return slices.Contains(testFolders, dir) })
	return testcase.IsTestFile(name) || inTestFolder || path.Base(name) == "conftest.py" || path.Ext(name) == ".snap"
}

// changedTests lists the tests that some changes add or alter. Where they alter a file
// of tests but no test in it, as with a row of a shared table, the whole file is listed.
func (s *scratch) changedTests(ctx context.Context, changes []change) ([]entry.Test, error) {
	var tests, files []entry.Test
	had := map[string]bool{} // in any file, since a test that only moves proves nothing
	var now []string
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !testcase.MayHold(c.path) && !testcase.IsTestFile(c.path) })
	for _, c := range changes {
		texts, err := s.read(ctx, c.old.id, c.new.id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(now, texts[0]) { // or else an earlier commit of the same fix wrote it
			for _, t := range testTexts(c.path, texts[0]) {
				had[t.text] = true
			}
		}
		now = append(now, texts[1])
	}
	for i, c := range changes {
		found, changed := testTexts(c.path, now[i]), 0
		for _, t := range found {
			if !had[t.text] {
				tests, changed = append(tests, entry.Test{Path: c.path, Name: t.name}), changed+1
			}
		}
		if changed == 0 && now[i] != "" && testcase.IsTestFile(c.path) && (len(found) > 0 || s.Command != nil) {
			files = append(files, entry.Test{Path: c.path})
		}
	}
	return unique(append(tests, files...)), nil
}

type testText struct{ name, text string }

func testTexts(file, contents string) []testText {
	lines := strings.Split(contents, "\n")
	var texts []testText
	for _, t := range testcase.Find(file, contents) {
		body := strings.Join(lines[t.Start-1:t.End], "\n")
		texts = append(texts, testText{t.Name, t.Name + "\n" + body})
	}
	return texts
}

func unique[T comparable](all []T) []T {
	var once []T
	for _, item := range all {
		if !slices.Contains(once, item) {
			once = append(once, item)
		}
	}
	return once
}

// without makes the fix's tree with the fix taken out of every file but those that keep says.
func (s *scratch) without(ctx context.Context, f fix, keep func(change) bool) (string, error) {
	listing, err := run(ctx, s.builder, "", "ls-tree", "-r", "-z", "--full-tree", f.with)
	if err != nil {
		return "", err
	}
	current := map[string]version{}
	for record := range strings.SplitSeq(listing, "\x00") {
		if head, name, ok := strings.Cut(record, "\t"); ok {
			words := strings.Fields(head)
			current[name] = version{words[0], words[2]}
		}
	}
	var updates strings.Builder
	for _, c := range slices.Backward(f.changes) {
		if keep(c) {
			continue
		}
		v, err := s.takeOut(ctx, c, current[c.path])
		if err != nil {
			return "", fmt.Errorf("the fix cannot be taken out of %s: %w", c.path, err)
		}
		current[c.path] = v
		if v.id == "" {
			v = version{"0", strings.Repeat("0", len(s.head))}
		}
		fmt.Fprintf(&updates, "%s %s\t%s\x00", v.mode, v.id, c.path)
	}
	return s.build(ctx, f.with, updates.String(), "-z", "--index-info")
}

// takeOut gives a file as it would be now without one change.
func (s *scratch) takeOut(ctx context.Context, c change, now version) (version, error) {
	isRust := path.Ext(c.path) == ".rs"
	switch {
	case now == c.new && (!isRust || c.old.id == "" || now.id == ""):
		return c.old, nil
	case !s.policy.IsCode(c.path):
		return now, nil // a changelog has nearly always changed since, and no test reads it
	case c.old.id == "":
		return version{}, nil
	case now.id == "", c.new.id == "":
		return now, errRewritten
	}
	texts, err := s.read(ctx, c.old.id, c.new.id, now.id)
	if err != nil {
		return now, err
	}
	tests := ""
	if isRust {
		texts[0], _ = splitRust(texts[0])
		texts[1], _ = splitRust(texts[1])
		texts[2], tests = splitRust(texts[2])
	}
	merged, clean := merge3.Text(texts[1], texts[2], texts[0])
	if !clean {
		return now, errRewritten
	}
	id, err := run(ctx, s.builder, merged+tests, "hash-object", "-w", "--stdin")
	return version{now.mode, id}, err
}

// splitRust parts a file into its code and its tests: the outermost items under #[cfg(test)] or #[test].
func splitRust(source string) (code, tests string) {
	var parts [2]strings.Builder
	inTests := false
	for line := range strings.Lines(source) {
		isMark := strings.HasPrefix(line, "#[") && (strings.Contains(line, "test]") || strings.Contains(line, "cfg(test)") || strings.Contains(line, "(all(test,"))
		inTests = inTests || isMark
		if !inTests {
			parts[0].WriteString(line)
			continue
		}
		parts[1].WriteString(line)
		body := strings.TrimSpace(line)
		isOutermost := body != "" && line[0] == body[0]
		inTests = !isOutermost || (!strings.HasSuffix(body, "}") && !strings.HasSuffix(body, ";"))
	}
	if parts[1].Len() == 0 {
		return source, ""
	}
	return strings.TrimRight(parts[0].String(), "\r\n") + "\n", "\n" + parts[1].String()
}
