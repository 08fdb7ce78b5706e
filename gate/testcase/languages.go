package testcase

import (
	"path"
	"regexp"
	"sync"
)

// language is how tests are written in one language.
type language struct {
	syntax
	inline   bool // tests may stand in any file
	patterns func() *patterns
}

// spelling holds a language's regular expressions, each matched against one line. Where
// test, group or method has no part in parentheses, the name is the string that follows.
type spelling struct {
	test       string // starts a test
	method     string // starts a test if it has the mark
	mark       string // an annotation that makes a method a test
	group      string // starts a class, module or group
	annotation string // belongs to the declaration below it
	skip       string // in a test, or in the head of a group
	setUp      string // starts what runs before the tests beside it, so that a skip in it skips them all
	skipFile   string // anywhere in the file
	inherits   string // if set, test counts only in a file that has such a line and does not import JUnit 4 or 5
	only       string // runs this test or group, and so skips the others
}

type patterns struct {
	test, method, mark, group, annotation, skip, setUp, skipFile, inherits, only *regexp.Regexp
}

// compile puts the work off until a test file of that language changes.
func compile(s spelling) func() *patterns {
	return sync.OnceValue(func() *patterns {
		re := func(pattern string) *regexp.Regexp {
			if pattern == "" {
				return nil
			}
			return regexp.MustCompile(pattern)
		}
		return &patterns{
			re(s.test), re(s.method), re(s.mark), re(s.group), re(s.annotation),
			re(s.skip), re(s.setUp), re(s.skipFile), re(s.inherits), re(s.only),
		}
	})
}

// rspecHead is an example's or a group's first line, up to a piece of its metadata.
const rspecHead = `^(?:RSpec\.)?(?:it|specify|scenario|example|describe|context|feature)\b.*, *`

var (
	slashes = []string{"//"}

	golang = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{"`"}, raw: "`"},
		patterns: compile(spelling{
			test:     `^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)(?:[^a-z(][^(]*)?)\(`,
			skip:     `\.Skip(?:f\(|Now\(|\(")|(?:\b(?:t|tt|tb|f)|\.T\(\))\.Skip\(`,
			skipFile: `^//go:build (?:.*&& )?(?:ignore|never|false|skip|disable|exclude|broken|flaky|manual|wip|todo|slow|integration|e2e)`,
		}),
	}
	python = language{
		syntax: syntax{comments: []string{"#"}, quotes: `"'`, long: []string{`"""`, `'''`}},
		patterns: compile(spelling{
			test:       `^(?:async )?def (test[^\s(]*)\s*\(`,
			group:      `^class (\w+)`,
			annotation: `^@`,
			skip: `\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure|importorskip)|^@(?:skip|xfail|expectedFailure)|\.skipTest\(|\bSkipTest\b|^__test__ = False` +
				`|^class (?i:_+|x|disabled?_?|skip(?:ped)?_?|ignored?_?|broken_?)Test\w*:`, // pytest collects a class by its name
			setUp:    `^(?:pytestmark|__test__|raise)\b|^(?:\w+ = )?pytest\.importorskip\(|^(?:async )?def (?:asyncSetUp|setUp|setup)(?:Class|Module|_method|_class|_module)?\(`,
			skipFile: `\ballow_module_level *= *True`,
		}),
	}
	javascript = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{"`"}},
		patterns: compile(spelling{
			test:  `^(?:await )?(?:[xf]?it|x?test|specify|t\.test|Deno\.test)(?:\.(?:only|skip\w*|todo|fail\w*|fixme|each|for|concurrent|sequential|serial|runIf))*[(<` + "`]",
			group: `^(?:await )?(?:[xf]?describe|x?context|suite|test\.describe)(?:\.\w+)*[(<` + "`]",
			skip: `^(?:await )?(?:x(?:it|test|describe|context)\b|(?:it|test|specify|describe|context|suite)(?:\.\w+)*\.(?:skip|todo|fail|fixme|runIf))` +
				`|\b(?:this|t|ctx|context)\.(?:skip|todo)\(|^pending\(` +
				`|^(?:(?:await )?(?:t\.)?(?:it|test|describe|suite)\(.*["'` + "`" + `], *)?\{(?:[^{}]*,)? *(?:skip|todo|fails) *: *[^\sf\d][^{}]*\},(?:$| *(?:async|function|\(|\w+ =>))`,
			setUp: `^(?:test\.)?before(?:Each|All)?\(|^test\.(?:skip|fixme)\((?:[()]|true\b|process\.)`,
			only:  `^(?:await )?(?:fit|fdescribe|(?:it|test|describe|context|suite)(?:\.\w+)*\.only)\b`,
		}),
	}
	rust = language{
		syntax: syntax{comments: slashes, blocks: true, long: []string{`"`}},
		inline: true,
		patterns: compile(spelling{
			method:     `^(?:#\[.*\] *)?(?:pub )?(?:async )?fn (\w+)`,
			mark:       `^#\[(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test)\b`,
			group:      `^(?:pub(?:\(\w+\))? )?mod (\w+) *\{`,
			annotation: `^#\[`,
			skip:       `#\[(?:ignore|should_panic|cfg\((?:any\(\)|false|FALSE|all\(test,|(?:not\()?(?:feature|unix|windows|target_))|cfg_attr\(.*\bignore\b)`,
			skipFile:   `^#!\[cfg\((?:any\(\)|false|FALSE|feature)`,
		}),
	}
	jvm = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{`"""`}, raw: `"""`},
		patterns: compile(spelling{
			test:       `^public void (test\w*)\(|^x?(?:test|it|should)\(".*\{$`, // JUnit 3, and Kotest
			inherits:   `\bclass \w+ extends |^import io\.kotest\.`,
			method:     "\\b(?:void|fun) (?:`([^`]+)`|(\\w+)) *\\(",
			mark:       `@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b`,
			group:      `^(?:[@\w]+ )*(?:class|object) (\w+)|^x?(?:describe|context)\(".*\{$`,
			annotation: `^@`,
			skip: `@(?:[\w.]+\.)?(?:Disabled|Ignore\b|Enabled(?:If|On|For))|(?:@Test|\.config)\(.*\b(?:enabled *= *false|expected(?:Exceptions)? *=)` +
				`|\bassume(?:True|False|That|NotNull)\(|\bAssumptions\.abort\(|\bnew SkipException\(|^x(?:test|it|should|describe|context)\(`,
			setUp: `\b(?:void|fun) (?:set[uU]p|before)\w*\(`,
		}),
	}
	csharp = language{
		syntax: syntax{
			comments: []string{"//", "#"}, // directives stand at any indentation
			blocks:   true, quotes: `"'`, long: []string{`"""`}, raw: `"""`, off: "#if false", on: "#e",
		},
		patterns: compile(spelling{
			method:     `\b(?:void|Task|ValueTask|public [\w<>?]+) (\w+) *[(<]`,
			mark:       `^\[.*\b(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)\b`,
			group:      `^(?:\w+ )*class (\w+)`,
			annotation: `^\[`,
			skip:       `^\[.*\b(?:Skip *=|Ignore\b|Explicit\b|ExpectedException\b)|^Skip *= *"|\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\(|^Skip\.If|^Assume\.That\(`,
			setUp:      `\b(?:void|Task) (?:Set[uU]p|Init)\w*\(`,
		}),
	}
	ruby = language{
		syntax: syntax{comments: []string{"#"}, quotes: `"'`, off: "=begin", on: "=end"},
		patterns: compile(spelling{
			test:  `^def (test_\w*)|^(?:[xf]?it|x?specify|x?scenario|x?example|test)[ (]+["']`,
			group: `^class (\w+)|^(?:RSpec\.)?[xf]?(?:describe|context|feature)[ (]+(?:([A-Z][\w:]*)|["'])`,
			skip: `^(?:RSpec\.|before\S* \{ *)?(?:x(?:it|specify|scenario|example|describe|context|feature)|skip|pending|omit)(?:$|\(| [\w"'}])` +
				`|` + rspecHead + `(?::(?:skip|pending)\b|(?:skip|pending):|if: false)`,
			setUp: `^(?:before|setup|def setup)\b`,
			only:  `^(?:fit|fdescribe|fcontext)\b|` + rspecHead + `(?::focus\b|focus: true)`,
		}),
	}
	php = language{
		syntax: syntax{comments: []string{"//", "#"}, blocks: true, quotes: `"'`},
		patterns: compile(spelling{
			test:       `^(?:\w+ )*function (test\w*)\(|^(?:it|test)\(`,
			method:     `^(?:\w+ )*function (\w+)\(`,
			mark:       `^#\[(?:[\w\\]+\\)?Test[\],]`,
			group:      `^(?:\w+ )*class (\w+)|^describe\(`,
			annotation: `^#\[`,
			skip:       `\bmarkTest(?:Skipped|Incomplete)\(|^(?:(?:\}\)|it\(|test\().*)?->(?:skip\w*|todo)\((?:[^\d$]|$)|^#\[Requires`,
			setUp:      `^(?:\w+ )*function setUp\w*\(|^beforeEach\(`,
		}),
	}
)

func languageOf(name string) *language {
	switch path.Ext(name) {
	case ".go":
		return &golang
	case ".py":
		return &python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return &javascript
	case ".rs":
		return &rust
	case ".java", ".kt":
		return &jvm
	case ".cs":
		return &csharp
	case ".rb":
		return &ruby
	case ".php":
		return &php
	}
	return nil
}
