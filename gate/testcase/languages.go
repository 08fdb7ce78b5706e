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
	skipFile   string // outside every test and group
	only       string // runs this test or group, and so skips the others
}

type patterns struct {
	test, method, mark, group, annotation, skip, skipFile, only *regexp.Regexp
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
		return &patterns{re(s.test), re(s.method), re(s.mark), re(s.group), re(s.annotation), re(s.skip), re(s.skipFile), re(s.only)}
	})
}

var (
	slashes = []string{"//"}

	golang = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{"`"}, raw: "`"},
		patterns: compile(spelling{
			test:     `^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)(?:[^a-z(][^(]*)?)\(`,
			skip:     `\.Skip(?:f|Now)?\(`,
			skipFile: `^//go:build (?:ignore|never|false|skip|disabled)\b`,
		}),
	}
	python = language{
		syntax: syntax{comments: []string{"#"}, quotes: `"'`, long: []string{`"""`, `'''`}},
		patterns: compile(spelling{
			test:       `^(?:async )?def (test[^\s(]*)\s*\(`,
			group:      `^class (\w+)`,
			annotation: `^@`,
			skip:       `\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure|importorskip)|^@(?:skip|xfail|expectedFailure)|\.skipTest\(|\bSkipTest\b|^__test__ = False`,
			skipFile:   `^pytestmark\b.*(?:skip|xfail)|^pytest\.skip\(|^__test__ = False`,
		}),
	}
	javascript = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{"`"}},
		patterns: compile(spelling{
			test:  `^(?:await )?(?:[xf]?it|x?test|specify|t\.test|Deno\.test)(?:\.(?:only|skip\w*|todo|fail\w*|fixme|each|for|concurrent|sequential|serial|runIf))*[(<` + "`]",
			group: `^(?:await )?(?:[xf]?describe|x?context|suite|test\.describe)(?:\.\w+)*[(<` + "`]",
			skip: `^(?:await )?(?:x(?:it|test|describe|context)\b|(?:it|test|specify|describe|context|suite)(?:\.\w+)*\.(?:skip|todo|fail|fixme|runIf))` +
				`|\b(?:this|t|ctx|context)\.(?:skip|todo)\(|["'` + "`" + `], *\{ *(?:skip|todo|fails) *:`,
			only: `^(?:await )?(?:fit|fdescribe|(?:it|test|describe|context|suite)(?:\.\w+)*\.only)\b`,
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
			skip:       `^#\[(?:ignore|should_panic|cfg\((?:any\(\)|false|FALSE)\)|cfg_attr\(.*\bignore\b)`,
		}),
	}
	jvm = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{`"""`}, raw: `"""`},
		patterns: compile(spelling{
			test:       `^public void (test\w*)\(`,
			method:     "\\b(?:void|fun) (?:`([^`]+)`|(\\w+)) *\\(",
			mark:       `@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b`,
			group:      `^(?:[@\w]+ )*(?:class|object) (\w+)`,
			annotation: `^@`,
			skip:       `@(?:[\w.]+\.)?(?:Disabled|Ignore)|@Test\(.*\benabled *= *false|\bassume(?:True\(false|False\(true)\)|\bAssumptions\.abort\(`,
		}),
	}
	csharp = language{
		syntax: syntax{comments: slashes, blocks: true, quotes: `"'`, long: []string{`"""`}, raw: `"""`},
		patterns: compile(spelling{
			method:     `\b(?:void|Task|ValueTask) (\w+) *[(<]`,
			mark:       `^\[.*\b(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)\b`,
			group:      `^(?:\w+ )*class (\w+)`,
			annotation: `^\[`,
			skip:       `^\[.*\b(?:Skip *=|Ignore\b|Explicit\b)|\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\(`,
		}),
	}
	ruby = language{
		syntax: syntax{comments: []string{"#"}, quotes: `"'`},
		patterns: compile(spelling{
			test:  `^def (test_\w*)|^(?:[xf]?it|x?specify|x?scenario|x?example|test)[ (]+["']`,
			group: `^class (\w+)|^(?:RSpec\.)?[xf]?(?:describe|context|feature)[ (]+(?:([A-Z][\w:]*)|["'])`,
			skip:  `^(?:RSpec\.)?(?:x(?:it|specify|scenario|example|describe|context|feature)|skip|pending|omit)(?:$|[ (][^=])|, *(?::(?:skip|pending)\b|(?:skip|pending):)`,
			only:  `^(?:fit|fdescribe|fcontext)\b`,
		}),
	}
	php = language{
		syntax: syntax{comments: []string{"//", "#"}, blocks: true, quotes: `"'`},
		patterns: compile(spelling{
			test:       `^(?:\w+ )*function (test\w*)\(|^(?:it|test)\(`,
			method:     `^(?:\w+ )*function (\w+)\(`,
			mark:       `^#\[(?:[\w\\]+\\)?Test\]`,
			group:      `^(?:\w+ )*class (\w+)|^describe\(`,
			annotation: `^#\[`,
			skip:       `\bmarkTest(?:Skipped|Incomplete)\(|\)->(?:skip|todo)\(`,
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
