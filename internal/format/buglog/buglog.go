// Package buglog reads the logs of errors that people and other tools keep, in
// labelled Markdown or in JSON. Both readers go by one table of labels.
package buglog

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Part is what a labelled piece of text is about.
type Part int

// The parts of a bug.
const (
	ignored Part = iota
	Title
	Date
	LastSeen
	Status
	Intro // text with no label, right under the title
	Summary
	Output
	Context
	Cause
	Rationale // why the fix works, which is where some templates put the cause
	Category  // a cause given as one word from a list, in front matter
	Fix
	Suggestion
	Tried
	Lesson
	Files
	Tags
	parts
)

// Bug is one item of a log, as it was written.
type Bug struct {
	Line int // where it starts; in JSON, 0
	// ID is the log's own name for it, such as ERR-20260306-001.
	ID string
	// Marked is true if its heading has an id or a date, which shows that it is an item even without labels.
	Marked bool
	Text   [parts]string
}

// pieces gathers a bug's texts, since several labels may feed one part.
type pieces [parts][]string

func (p *pieces) add(part Part, text string) {
	if text := strings.TrimSpace(text); part != ignored && text != "" {
		p[part] = append(p[part], text)
	}
}

func (p *pieces) join() (texts [parts]string) {
	for part := range p {
		texts[part] = strings.Join(slices.Compact(p[part]), "\n")
	}
	return texts
}

// uncoloured takes a terminal's codes out of pasted output.
func uncoloured(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return ansi.Strip(s)
}

// labels gives each part's labels, in lower case and parted by commas.
var labels = [parts]string{
	ignored: "priority,severity,area,metadata,reproducible,see also,related,related issues,references,environment,source," +
		"commit,commit/pr,resolved,pattern key,recurrence count,first seen,优先级,领域,元数据,可复现,区域",
	Title:    "title,标题",
	Date:     "date,logged,timestamp,created,created at,date solved,discovered,found,opened,time,日期,时间,记录时间",
	LastSeen: "last seen",
	Status:   "status,状态",
	Summary: "summary,issue,problem,the problem,problem statement,bug,description,symptom,symptoms,problem symptom,what happened,what failed," +
		"error message,摘要,概述,问题,问题描述,描述,现象,症状,错误描述,错误现象",
	Output:  "error,error output,output,stack trace,traceback,错误,错误信息,报错,报错信息",
	Context: "context,details,impact,command,investigation,上下文,背景,场景,影响",
	Cause: "cause,root cause,root causes,root cause analysis,why,why it happened,reason,diagnosis," +
		"原因,根因,根本原因,原因分析,根因分析,错误原因",
	Rationale: "why this works",
	Fix: "fix,the fix,solution,the solution,working solution,resolution,fix applied,workaround,what to do instead," +
		"修复,解决,解决方案,解决方法,解决办法,修复方案,修复方法",
	Suggestion: "suggested fix,suggested action,proposed fix,建议修复,修复建议,建议",
	Tried:      "tried,what didn't work,failed attempts,尝试",
	Lesson:     "prevention,lesson,lessons,lesson learned,lessons learned,learning,key insight,takeaway,预防,预防措施,教训,经验教训",
	Files:      "file,files,related files,files changed,files modified,affected files,文件,相关文件",
	Tags:       "tags,标签",
}

var partsByLabel = sync.OnceValue(func() map[string]Part {
	byLabel := map[string]Part{}
	for part, list := range labels {
		for label := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			byLabel[lettersOf(label)] = Part(part)
		}
	}
	return byLabel
})

// partOf looks a label up, whatever its case, spacing, emphasis, number, emoji or remark in brackets.
func partOf(label string) (Part, bool) {
	label, _, _ = strings.Cut(label, "(")
	part, ok := partsByLabel()[lettersOf(label)]
	return part, ok
}

func lettersOf(label string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, label)
}
