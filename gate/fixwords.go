package gate

import (
	"strings"
	"sync"
)

// wordClass is what a word says about a commit. A word may be in several classes.
type wordClass uint16

const (
	fixing     wordClass = 1 << iota // a word for fixing
	grave                            // a symptom that is a bug wherever it is mentioned
	symptom                          // a word that describes a bug, unless the commit is new work
	opening                          // a verb that means a fix when a subject starts with it
	newWork                          // a verb that means no fix when a subject starts with it
	harmless                         // a pair of words that only looks like a fix
	wording                          // what a fix of prose is about
	layout                           // what a fix of format is about, if nothing else is named
	filler                           // a word that says nothing about what was fixed
	startsPair                       // the first word of a pair
)

// english has a + between the words of a pair.
var english = []struct {
	class wordClass
	words string
}{
	{fixing, `fix fixes fixed fixing bugfix bugfixes bugfixing bug-fix hotfix фикс фиксы`},
	{grave, `crash crashes crashed crashing segfault segfaults segmentation+fault npe npes nullpointerexception null+pointer
		deadlock deadlocks race+condition data+race memory+leak infinite+loop infinite+recursion use-after-free double+free
		off-by-one regression regressed`},
	{symptom, `bug bugs buggy broken broke breaks fails failing incorrect incorrectly wrong improperly inadvertently
		leak leaks leaking leaked hang hangs hanging freezes stuck overflow underflow corrupt corrupted corrupts corruption
		panic panics race accidentally mistakenly workaround work+around properly correctly flaky
		doesn't does+not didn't did+not won't not+working not+work not+being null+check issue+with issue+when`},
	{opening, `correct corrected corrects correcting correction repair repaired repairs resolve resolved resolves solve solved solves
		prevent prevents prevented guard+against protect+against unbreak add+missing added+missing`},
	{newWork, `add adds added adding implement implements implemented implementing introduce introduces introduced new initial
		support supports allow allows create created enable provide expose feature
		refactor refactored refactoring rename renamed move moved extract simplify simplified cleanup clean tidy polish polishing
		deprecate document clarify mention note test tests bump upgrade upgraded release start`},
	{harmless, `fixed+size fixed+width fixed+length fixed+point fixed+number fixed+rate fixed+delay a+fixed quick+fix quick+fixes
		regression+test regression+tests linear+regression logistic+regression crash+report crash+reports crash+reporting crash+reporter
		bug+report bug+reports bug+tracker race+detector doesn't+need doc+fix doc+fixes we+fixed for+fixing auto+fix
		crash+dump crash+dumps crash+log crash+logs crash+handler deadlock+detection deadlock+detector regression+model regression+suite`},
	{wording, `typo typos spelling misspells misspelling misspellings misspelled grammar wording punctuation javadoc javadocs docstring docstrings
		godoc readme readme.md changelog docs documentation copyright checkstyle findbugs gofmt rubocop flake8 eslint clippy cpplint pylint pyflakes coverity pep8 ruff mypy pyright`},
	{layout, `format formatting whitespace indent indentation style styles lint linter linting comment comments doc link links
		warning warnings typing types type+hints annotation annotations imports`},
	{filler, `a an the some few minor small more up code coding broken dead compiler compile build trailing
		error errors issue issues problems failure failures`},
}

// foreignWords are matched by their start, or anywhere in the scripts that put no space between words.
type foreignWords struct {
	class        wordClass
	stems, parts []string
}

// otherLanguages has Spanish, Portuguese, French, German and Russian, then Chinese and Japanese.
var otherLanguages = sync.OnceValue(func() []foreignWords {
	return []foreignWords{
		{harmless, strings.Fields(`réparti soluciones solucionario исправност corrigend`), nil},
		{
			wording,
			strings.Fields(`errata ortogr documentaci digitaç documentaç coquille orthograph tippfehler rechtschreib dokumentation опечат документац`),
			strings.Fields(`错别字 錯別字 错字 拼写 文档 注释 誤字 タイポ ドキュメント`),
		},
		{
			fixing,
			strings.Fields(`corrig corrij correg correcci arregl solucion correç correca consert correctif répar résou
				beheb behob fehlerbeheb fehlerkorr korrig korrektur gefixt repari исправ почин пофикс багфикс устран`),
			strings.Fields(`修复 修復 修正 修补 纠正 解决 解決 不具合 バグ 解消 を直`),
		},
		{grave, strings.Fields(`absturz plantage`), strings.Fields(`崩溃 闪退 クラッシュ`)},
	}
})

// lookAlikes takes out the compounds that only contain a word for fixing: "solution", "name resolution", "directly", "debug".
var lookAlikes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("解决方案", "", "解決方案", "", "名前解決", "", "を直接", "", "デバグ", "")
})
