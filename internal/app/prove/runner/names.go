package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate/testcase"
)

// casesOf picks the cases of a test, which is named as the source spells it.
func (j *job) casesOf(name string, cases []testCase) []testCase {
	if name == "" {
		return cases
	}
	// The source may not show every group: a helper can add one, and so does a Go suite.
	for _, between := range []string{"", "(?:.*::)?"} {
		whole := regexp.MustCompile("(?s)^" + between + strings.Join(j.patterns(name), "::"+between) + "(?:::.*)?$")
		own := slices.DeleteFunc(slices.Clone(cases), func(c testCase) bool { return !whole.MatchString(c.Name) })
		if len(own) > 0 {
			return own
		}
	}
	return nil
}

// patterns gives a regular expression for each part of a name, as the runner will report it.
func (j *job) patterns(name string) []string {
	name = strings.ToValidUTF8(name, "\uFFFD")
	if path.Ext(j.file) == ".go" {
		name = strings.NewReplacer("/", testcase.Separator, " ", "_").Replace(name)
	}
	parts := strings.Split(name, testcase.Separator)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
		if slices.Contains(scripts, path.Ext(j.file)) {
			parts[i] = titlePattern(part, j.source)
		}
	}
	return parts
}

// titlePattern allows for what JavaScript fills into a title: %s, $name, ${expression} and escapes.
func titlePattern(title, source string) string {
	isVariable := strings.Contains(source, "("+title+",")
	if isVariable {
		return ".*"
	}
	literal := regexp.MustCompile(`%[sdifjoOp#$%]|\$\{.*\}|\$[\w.#]+|\\(?:u\{\w+\}|u\w{4}|x\w\w|.)`).Split(title, -1)
	for i := range literal {
		literal[i] = regexp.QuoteMeta(literal[i])
	}
	return strings.Join(literal, ".*")
}

// leafPattern matches the end of the one test's full title.
func (j *job) leafPattern() string {
	parts := j.patterns(j.names[0])
	return parts[len(parts)-1] + "$"
}
