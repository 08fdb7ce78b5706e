package importer

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/format/buglog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// NotRecorded is the CAUSE of a bug whose source gives none.
const NotRecorded = "not recorded"

// maxArea is about what fits a commit's subject.
const maxArea = 100

// convert makes an entry of a bug, or says why it gives none.
func convert(p *project.Project, file string, b buglog.Bug) Item {
	item := Item{Source: fmt.Sprintf("%s:%d", file, b.Line), Outcome: Added}
	if b.Line == 0 {
		item.Source = strings.TrimSpace(file + " " + text.Line(b.ID))
	}
	garbled := false
	for part, value := range b.Text {
		garbled = garbled || !utf8.ValidString(value)
		value = text.Clean(value)
		b.Text[part] = secret.Redact(value)
		item.Masked = item.Masked || b.Text[part] != value
	}
	t := b.Text
	described := t[buglog.Summary]+t[buglog.Output]+t[buglog.Cause] != "" || b.Marked && t[buglog.Intro]+t[buglog.Context]+t[buglog.Fix] != ""
	symptom := cmp.Or(t[buglog.Summary], t[buglog.Intro])
	item.Values = entry.Values{
		Area:   area(cmp.Or(t[buglog.Title], symptom, t[buglog.Output], b.ID, path.Base(file))),
		Error:  cmp.Or(join(symptom, t[buglog.Output], titled("Context", t[buglog.Context])), t[buglog.Title], NotRecorded),
		Cause:  cmp.Or(t[buglog.Cause], t[buglog.Rationale], t[buglog.Category], NotRecorded),
		Fix:    cmp.Or(join(t[buglog.Fix], titled("Suggested", t[buglog.Suggestion])), entry.Pending),
		Status: status(t[buglog.Status], t[buglog.Fix] != "", p.Config.Log.Statuses),
		Files:  files(p, t[buglog.Files]),
		Lesson: text.Line(t[buglog.Lesson]),
		Tried:  items(t[buglog.Tried]),
	}
	written := dayIn(t[buglog.Date])
	item.Date = day(cmp.Or(written, dayPattern().FindString(b.ID+" "+path.Base(file))))
	if last := day(dayIn(t[buglog.LastSeen])); last > item.Date {
		item.Seen = []string{last}
	}
	err := item.Normalize()
	switch {
	case isTemplate(b):
		item.Reason = "it is an unfilled template"
	case slices.Contains(strings.Fields(strings.ReplaceAll(t[buglog.Tags], ",", " ")), "auto-detected"):
		item.Reason = "it is tagged auto-detected"
	case !described, strings.HasPrefix(b.ID, "LRN-"), strings.HasPrefix(b.ID, "FEAT-"):
		item.Reason = "it describes no error"
	case garbled:
		item.Reason = "it has bytes that are not UTF-8; save the file as UTF-8"
	case item.Date == "" && written != "":
		item.Reason = fmt.Sprintf("its date, %q, does not read one way; write it as 2027-01-02", written)
	case err != nil:
		item.Reason = err.Error()
	}
	if item.Reason != "" {
		item.Outcome = Skipped
	}
	return item
}

func join(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n")
}

func titled(title, value string) string {
	if value == "" {
		return ""
	}
	return title + ": " + value
}

// items splits a Markdown list. Any other text is one item.
func items(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(strings.TrimPrefix(list, "- "), "\n- ")
}

// area makes a title fit to name an entry in a commit's subject.
func area(title string) string {
	title, _, _ = strings.Cut(title, "\n")
	title = text.Line(strings.NewReplacer("`", "", "**", "").Replace(title))
	if !strings.Contains(title, " ") && title == strings.ToLower(title) {
		title = strings.NewReplacer("-", " ", "_", " ").Replace(title)
	}
	if entry.Key(title) == "" {
		return "imported error"
	}
	return text.Clip(title, maxArea)
}

// isTemplate knows the placeholders of the usual templates, and any text that is all in brackets.
func isTemplate(b buglog.Bug) bool {
	summary := strings.ToLower(b.Text[buglog.Summary])
	bracketed := len(summary) > 2 && slices.Contains([]string{"[]", "<>", "{}"}, summary[:1]+summary[len(summary)-1:])
	return strings.Contains(b.ID+b.Text[buglog.Date], "YYYY") ||
		summary == "what went wrong" || summary == "brief description of what failed" ||
		bracketed && !strings.ContainsAny(summary[1:len(summary)-1], "[]<>{}\":")
}

// status maps a source's word to one of the team's. With no word, a bug is fixed if it has a fix.
func status(written string, hasFix bool, allowed []string) string {
	word, _, _ := strings.Cut(strings.TrimLeftFunc(strings.ToUpper(written), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	word = strings.TrimRightFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	switch word {
	case "RESOLVED", "SOLVED", "DONE", "CLOSED", "COMPLETED", "VERIFIED", "已解决", "已修复":
		word = entry.Fixed
	case "PROMOTED", "PROMOTED_TO_SKILL":
		word = "MITIGATED" // a rule now tells agents to avoid it
	case "":
		if hasFix {
			word = entry.Fixed
		}
	}
	if slices.Contains(allowed, word) {
		return word
	}
	return entry.Open
}

var dayPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d{4}[-/.年]\d\d?[-/.月]\d\d?|20\d{6}|\d\d?[-/.]\d\d?[-/.]\d{4}|[A-Za-z]{3,9} \d\d?, \d{4}|\d\d? [A-Za-z]{3,9} \d{4}`)
})

// dayIn finds the date in a value, which may be Unix time in seconds or in milliseconds.
func dayIn(value string) string {
	if len(value) == 10 || len(value) == 13 {
		if seconds, err := strconv.ParseInt(value[:10], 10, 64); err == nil && value[0] == '1' {
			return time.Unix(seconds, 0).UTC().Format(time.DateOnly)
		}
	}
	return dayPattern().FindString(value)
}

// day reads what dayPattern found. It gives "" for a date that reads two ways, as 01/02/2027 does.
func day(written string) string {
	written = strings.NewReplacer("/", "-", ".", "-", "年", "-", "月", "-").Replace(written)
	var days []string
	for _, layout := range []string{"2006-1-2", "20060102", "2-1-2006", "1-2-2006", "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006"} {
		if t, err := time.Parse(layout, written); err == nil {
			days = append(days, t.Format(time.DateOnly))
		}
	}
	if len(slices.Compact(days)) != 1 {
		return ""
	}
	return days[0]
}

// files picks the paths inside the project out of a list that may hold remarks too.
func files(p *project.Project, list string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，、`\"", r) }) {
		word = strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), filepath.ToSlash(p.Root)+"/")
		word, _, _ = strings.Cut(word, ":") // a line number
		word = strings.TrimRight(word, ".")
		extension := strings.TrimPrefix(path.Ext(word), ".")
		named := strings.ContainsFunc(extension, unicode.IsLetter) && word != "e.g"
		if strings.ContainsAny(word, "(){}<>~") || !filepath.IsLocal(word) || slices.Contains(paths, path.Clean(word)) {
			continue
		}
		if _, err := os.Lstat(p.Files.Path(word)); named || err == nil && strings.Contains(word, "/") {
			paths = append(paths, path.Clean(word))
		}
	}
	return paths
}
