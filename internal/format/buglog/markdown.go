package buglog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/text/markdown"
)

// Markdown reads items that start at a heading, or at front matter. Their parts
// are labelled by a heading of their own, or by "Label:" at the start of a line.
func Markdown(src string) []Bug {
	src = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(src)
	r := reader{bug: Bug{Line: 1}, part: Intro}
	code, at := markdown.FindCode(src), 0
	frontEnd := frontMatter(src)
	for line := range strings.Lines(src) {
		r.line++
		switch text := strings.TrimRight(uncoloured(line), " \t\n"); {
		case at < frontEnd:
			r.front(text)
		case !code.Covers(at):
			r.prose(text)
		case markdown.Fence(text) == "" && !r.inComment:
			r.text = append(r.text, text)
		}
		at += len(line)
		if at == frontEnd {
			r.open(Intro, 0, "")
			r.document = true
		}
	}
	r.finish()
	return r.bugs
}

type reader struct {
	bugs []Bug
	line int

	bug      Bug
	pieces   pieces
	level    int  // of the bug's heading, or 0
	labelled bool // it has a label that says what went wrong or what was done
	ruled    bool // a rule, such as ---, is the last thing seen
	document bool // the file has front matter, so all of it is one bug

	part      Part
	partLevel int // of the heading that labels the part, or 0
	text      []string
	inComment bool
}

// open ends the part that is being read, and starts another.
func (r *reader) open(part Part, level int, text string) {
	r.pieces.add(r.part, strings.Join(r.text, "\n"))
	r.part, r.partLevel, r.text = part, level, []string{text}
	r.labelled = r.labelled || part > Intro && part < Files
}

// finish ends the bug that is being read. A heading with only prose under it is no bug.
func (r *reader) finish() {
	r.open(Intro, 0, "")
	if r.labelled || r.bug.Marked {
		r.bug.Text = r.pieces.join()
		r.bugs = append(r.bugs, r.bug)
	}
	r.bug, r.pieces, r.labelled = Bug{Line: r.line}, pieces{}, false
}

// frontMatter returns the length of the front matter, or 0.
func frontMatter(src string) int {
	first, rest, _ := strings.Cut(strings.TrimLeft(src, " \n"), "\n")
	inside, after, closed := strings.Cut(rest, "\n---")
	key, _, isKey := strings.Cut(strings.TrimSpace(inside), ":")
	if strings.TrimSpace(first) != "---" || !closed || !isKey || strings.ContainsAny(key, "#*\n") {
		return 0
	}
	_, body, _ := strings.Cut(after, "\n")
	return len(src) - len(body)
}

// front reads a line of front matter as a label, and not as YAML, since much of it is not valid YAML.
func (r *reader) front(line string) {
	value := strings.TrimSpace(line)
	if key, rest, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(key, " \t") {
		part, _ := partOf(key)
		if part == Cause {
			part = Category
		}
		r.open(part, 0, "")
		value = strings.TrimSpace(rest)
	}
	if value == "---" || strings.Trim(value, ">|-") == "" {
		return
	}
	if list, ok := strings.CutPrefix(value, "["); ok && strings.HasSuffix(list, "]") {
		value = strings.ReplaceAll(strings.TrimSuffix(list, "]"), `", "`, "\n")
	}
	value = strings.TrimPrefix(value, "- ")
	for _, quote := range []string{`"`, "'"} {
		if len(value) > 1 && strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote) {
			value = value[1 : len(value)-1]
		}
	}
	r.text = append(r.text, value)
}

func (r *reader) prose(line string) {
	trimmed := strings.TrimSpace(line)
	if r.inComment || strings.HasPrefix(trimmed, "<!--") {
		r.inComment = !strings.Contains(trimmed, "-->")
		return
	}
	if len(trimmed) >= 3 && strings.Trim(trimmed, "-*_") == "" {
		r.ruled = true
		return
	}
	title := strings.TrimLeft(trimmed, "#")
	level := len(trimmed) - len(title)
	if level > 0 && strings.TrimSpace(title) != title {
		r.heading(level, strings.TrimSpace(strings.TrimSuffix(title, " "+trimmed[:level])))
	} else if !r.label(trimmed) {
		r.text = append(r.text, line)
	}
	r.ruled = r.ruled && trimmed == ""
}

func (r *reader) heading(level int, title string) {
	name, value := cutColon(title)
	part, isLabel := partOf(name)
	next := marked(title)
	switch inside := level > r.level && (r.labelled || r.bug.Marked); {
	case r.document && level == 1:
		r.open(Intro, 0, "")
		if len(r.pieces[Title]) == 0 {
			r.pieces.add(Title, title)
		}
	case isLabel && !next.Marked && (value == "" && level > 1 || inside):
		r.openLabel(part, level, value)
	case !r.document && (next.Marked || !inside):
		r.finish()
		next.Line = r.line
		r.bug, r.level = next, level
		r.pieces.add(Title, next.Text[Title])
		r.pieces.add(Date, next.Text[Date])
	case r.partLevel > 0 && level > r.partLevel:
		r.text = append(r.text, title)
	default:
		r.open(ignored, level, "")
	}
}

// label reads a line such as "- **Cause**: text", and reports whether it is one.
func (r *reader) label(line string) bool {
	item := strings.TrimLeft(line, "-*+")
	if !strings.HasPrefix(item, " ") {
		item = line // the stars were emphasis, not a bullet
	}
	item = strings.TrimSpace(item)
	name, value := cutColon(item)
	bold := strings.HasPrefix(name, "**") || strings.HasPrefix(name, "__")
	part, ok := partOf(name)
	switch {
	case bold && r.part == Fix && strings.Trim(name, "*") == "Notes":
		part = Fix
	case bold && r.part == Fix && ok && part == ignored:
		return true // "Resolved" and "Commit" stand among a resolution's notes
	case !ok, name == item && !bold, r.document && r.partLevel > 0 && !bold:
		return false
	case !bold && r.partLevel > 0 && r.part != ignored && part != Cause:
		return false // such as "Error: not found" in pasted output
	}
	if strings.Count(name, "**") == 1 {
		value = strings.TrimPrefix(value, "**") // "**Cause:** text"
	}
	r.openLabel(part, 0, value)
	return true
}

// openLabel starts a part. After a rule, a date or a summary that comes too late starts a bug whose heading is missing.
func (r *reader) openLabel(part Part, level int, value string) {
	r.open(ignored, 0, "")
	if r.ruled && !r.document && (part == Date || part == Summary) && len(r.pieces[Summary])+len(r.pieces[Output]) > 0 {
		r.finish()
	}
	r.open(part, level, strings.TrimSpace(value))
}

func cutColon(s string) (name, value string) {
	if i := strings.IndexAny(s, ":："); i >= 0 {
		return s[:i], strings.TrimSpace(strings.TrimLeft(s[i:], ":："))
	}
	return s, ""
}

var (
	idPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[?([A-Z]{2,8}-(?:[A-Z]+-)?(?:\d|YYYY)[\w-]*)\]?`) })
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\[(]?(YYYY-MM-DD|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ T]\d\d?:\d\d(?::\d\d)?)?[\])]?|[\[(](\d{4}-\d\d-\d\d)[\])]$`)
	})
)

// marked starts a bug from its heading, and takes any id and date out of the title.
func marked(title string) Bug {
	const joints = " \t-–—:：|·"
	var b Bug
	if m := idPattern().FindStringSubmatch(title); m != nil {
		b.ID, b.Marked = m[1], true
		title = strings.Trim(title[len(m[0]):], joints)
	}
	if m := datePattern().FindStringSubmatch(title); m != nil {
		b.Text[Date], b.Marked = m[1]+m[2], true
		title = strings.Trim(strings.Replace(title, m[0], "", 1), joints)
	}
	b.Text[Title] = title
	return b
}
