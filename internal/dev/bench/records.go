//go:build bench && unix

package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
)

// The cases look for the probe, which lies in the middle of the made-up records.
const (
	probeArea  = "invoice export drops the refund rows"
	probeError = "KeyError: 'amount_refunded'"
	probeCause = "refunds carry no amount until the ledger settles"
	probeFile  = "src/billing/export.py"
	probeQuery = "refunds are missing from exported invoices"
	stagedArea = "statement total is off by a cent"
)

// Records are dated over four years from here, whatever their number.
func dateOf(i, n int) time.Time {
	const span = 4 * 365 * 24 * time.Hour
	return time.Date(2022, 1, 1, 9, 0, 0, 0, time.UTC).Add(span / time.Duration(n) * time.Duration(i))
}

// logged is an entry and its text.
type logged struct {
	entry.Values
	text string
}

// path is the entry's file in the split layout.
func (e logged) path() string {
	id := (&entry.Entry{Values: e.Values}).ID()
	slug := strings.Join(strings.FieldsFunc(e.Area, func(r rune) bool { return r < 'a' || r > 'z' }), "-")
	return fmt.Sprintf("errors.d/%s-%.40s-%s.txt", e.Date, slug, id)
}

func (w *writer) entries(n int) []logged {
	all := make([]logged, n)
	for i := range all {
		v := w.values(dateOf(i, n))
		if i == n/2 {
			v.Area, v.Error, v.Cause, v.Status, v.Files = probeArea, probeError, probeCause, entry.Fixed, []string{probeFile}
			v.Fix, v.Lesson = "read the settled amount", "wait for the ledger before reading a refund"
		}
		all[i] = typed(v)
	}
	return all
}

func (w *writer) values(date time.Time) entry.Values {
	v := entry.Values{
		Date: date.Format(time.DateOnly), Area: w.fresh("{area}"), Error: w.say("{error}"),
		Cause: w.several("{cause}", ",\nand ", 3), Fix: w.several("{fix}", "; ", 2), Status: entry.Fixed,
	}
	if w.chance(12) {
		v.Status = w.pick([]string{"OPEN", "PARTIAL", "WORKAROUND", "MITIGATED"})
	}
	if w.chance(70) {
		v.Files = strings.Fields(w.several("{file}", " ", 2))
	} else if w.chance(20) {
		v.Files = []string{w.say("src/{pkg}/**")}
	}
	if w.chance(20) {
		v.Tried = strings.Split(w.several("{fix}", "\n", 2), "\n")
	}
	if w.chance(10) {
		v.Lesson = w.say("{rule}")
	}
	if w.chance(5) {
		v.Seen = []string{date.AddDate(0, 0, 1+w.IntN(90)).Format(time.DateOnly)}
	}
	if len(v.Files) > 0 && w.chance(1) {
		v.Forbid = []string{w.say(`\b{func}_unsafe\(`)}
	}
	return v
}

// typed lays an entry out without errlog's own writer, so that a change there leaves the inputs alone.
func typed(v entry.Values) logged {
	var b strings.Builder
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&b, "  %s: %s\n", name, strings.ReplaceAll(value, "\n", "\n         "))
			}
		}
	}
	fmt.Fprintf(&b, "[%s] AREA: %s\n", v.Date, v.Area)
	field("ERROR", v.Error)
	field("CAUSE", v.Cause)
	field("FIX", v.Fix)
	field("STATUS", v.Status+".")
	field("FILES", strings.Join(v.Files, ", "))
	field("TRIED", v.Tried...)
	field("SEEN", v.Seen...)
	field("LESSON", v.Lesson)
	field("FORBID", v.Forbid...)
	return logged{v, b.String()}
}

// withEntries adds entries to a log, above its template.
func withEntries(log string, entries ...logged) string {
	at := strings.LastIndex(log, strings.Repeat("=", 80)+"\n5) TO ADD")
	if at < 0 {
		at = len(log)
	}
	var b strings.Builder
	b.WriteString(log[:at])
	for _, e := range entries {
		b.WriteString(e.text + "\n")
	}
	b.WriteString(log[at:])
	return b.String()
}

// workLog returns n notes as JSON Lines. Go's quoting is JSON's for this text.
func (w *writer) workLog(n int) string {
	var b strings.Builder
	for i := range n {
		msg := w.say("Changed {func} in {file}. ") + w.several("{remark}", " ", 4)
		if i == n/2 {
			msg = probeArea + ": " + probeCause
		}
		fmt.Fprintf(&b, `{"id": %q, "ts": %q, "agent": %q, "tags": [%s], "msg": %s}`+"\n", w.uuid(),
			dateOf(i, n).Format("2006-01-02T15:04:05+00:00"), w.pick([]string{"claude", "codex", "cursor"}),
			w.several(`"{pkg}"`, ", ", 2), strconv.Quote(msg))
	}
	return b.String()
}

// packs spreads n decisions over the packs of main and of merged branches.
func (w *writer) packs(n int, files map[string]string) {
	const perPack = 50
	for first := 0; first < n; first += perPack {
		slug := "main"
		if first > 0 {
			slug = w.fresh("{pkg}-{verb}-{noun}")
		}
		var b strings.Builder
		fmt.Fprintf(&b, "# Why: %s\n\n<!-- Made up for the benchmark. -->\n\n## Intent\n%s\n\n## Decisions\n", slug, w.say("{rule}"))
		for i := first; i < min(first+perPack, n); i++ {
			title, body := w.fresh("Use {func} for the {adj} {noun}"), w.several("{remark}", " ", 6)
			status, touches := w.pick([]string{"directed", "agent-initiated", "discussed"}), w.several("`{file}`", ", ", 3)
			if i == n/2 {
				title, body, status, touches = probeArea, probeCause, "agent-initiated", "`"+probeFile+"`"
			} else if w.chance(10) {
				touches += w.say(", `src/{pkg}/**`")
			}
			fmt.Fprintf(&b, "\n### %s\nStatus: %s\nTouches: %s\n\n%s\n", title, status, touches, body)
			if w.chance(40) {
				b.WriteString(w.say("\nConsidered/rejected: {fix}.\nRisk: the {noun} {symptom} {when}.\n"))
			}
		}
		files[".ai/why/"+slug+".md"] = b.String()
	}
}

// transcript returns a Claude Code session of at least size bytes, begun in dir.
// As in real ones, most of it is tool output.
func (w *writer) transcript(id, dir string, size int) string {
	var b strings.Builder
	at := dateOf(0, 1)
	record := func(role, content string) {
		at = at.Add(3 * time.Second)
		fmt.Fprintf(&b, `{"parentUuid":%q,"isSidechain":false,"cwd":%q,"sessionId":%q,"gitBranch":"main","type":%q,`+
			`"message":{"role":%[4]q,"content":%s},"uuid":%q,"timestamp":%q}`+"\n", w.uuid(), dir, id, role, content, w.uuid(), at.Format(time.RFC3339))
	}
	use := func(tool, input, output string) {
		call := w.say("toolu_{hex}{hex}")
		record("assistant", fmt.Sprintf(`[{"type":"text","text":%q},{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, w.several("{remark}", " ", 8), call, tool, input))
		record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q}]`, call, output))
	}
	for b.Len() < size {
		record("user", strconv.Quote(w.say("The {noun} {symptom} {when}. Please {fix}.")))
		file := dir + "/" + w.say("{file}")
		use("Read", fmt.Sprintf(`{"file_path":%q}`, file), w.several("{n}\t    {line}", "\n", min(300, size/200)))
		use("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":%q,"new_string":%q}`, file, w.say("{line}"), w.several("{line}", "\n", 12)), "The file has been updated.")
		use("Bash", fmt.Sprintf(`{"command":%q}`, w.say("pytest -q tests/{pkg} -k {func}")), w.several("{error}", "\n", 10))
	}
	record("assistant", fmt.Sprintf(`[{"type":"text","text":%q}]`, probeCause))
	return b.String()
}
