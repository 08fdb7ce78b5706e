package transcript

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

const claudeLines = `{"type":"summary","summary":"no"}
{"type":"user","cwd":"/w","gitBranch":"main","message":{"content":"plain words"}}
{"type":"user","message":{"content":[{"type":"image"},{"type":"text","text":"<system-reminder>no</system-reminder>array words"}]}}
{"type":"user","isMeta":true,"message":{"content":"no"}}
{"type":"user","isCompactSummary":true,"message":{"content":"no"}}
{"type":"user","message":{"content":"<command-name>/clear</command-name>"}}
{"type":"user","message":{"content":"[Request interrupted by user]"}}
not JSON
{"type":"assistant","gitBranch":"HEAD","message":{"content":[{"type":"thinking","thinking":"a thought"},{"type":"tool_use","name":"Write","input":{"file_path":"/w/a.go","content":"no"}}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"cat <<E\nno\nE"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"no"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"2","name":"AskUserQuestion","input":{"questions":[{"question":"Which?","options":[{"label":"A"}]}]}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"2","content":[{"type":"text","text":"A it is"}]}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"3","name":"ExitPlanMode","input":{"plan":"the plan"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"3","content":"User has approved your plan."}]}}
{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"The user doesn't want to proceed with this; the user said:\nuse B"}]}}
{"type":"user","isSidechain":true,"message":{"content":"look around"}}
`

const codexLines = `{"type":"session_meta","payload":{"cwd":"/w","git":{"branch":"main"}}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context>no</environment_context>"}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"use SQLite"}]}}
{"type":"event_msg","payload":{"type":"user_message","message":"use SQLite"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":"done"}]}}}
{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}}
{"type":"response_item","payload":{"type":"custom_tool_call","input":"*** Begin Patch\n*** Update File: a.go\n+no\n"}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"go vet\"]}"}}
{"type":"response_item","payload":{"type":"function_call_output","output":"no"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","changes":{"b.go":{}}}}}
{"type":"compacted","payload":{"message":"no"}}
`

const codexName = "rollout-2026-09-01T08-00-00-t1.jsonl"

func save(t testing.TB, path, content string) Source {
	t.Helper()
	data := []byte(content)
	if strings.HasSuffix(path, ".zst") {
		w, _ := zstd.NewWriter(nil)
		data = w.EncodeAll(data, nil)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	source, _ := Stat(path)
	return source
}

// read returns a transcript's records, and the offset at which they end.
func read(t testing.TB, source Source, offset int64, warn func(string)) (records []Record, end int64) {
	t.Helper()
	r, err := Open(source, offset)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if warn != nil {
		r.Warn = warn
	}
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return records, r.Offset()
		} else if err != nil {
			t.Fatal(err)
		}
		records = append(records, record)
	}
}

func describe(records []Record) string {
	var turns []string
	for _, r := range records {
		for _, turn := range r.Turns {
			turns = append(turns, string(turn.Role)+": "+turn.Text+strings.Join(turn.Files, ""))
		}
	}
	return strings.Join(turns, "|")
}

func TestRead(t *testing.T) {
	const fromCodex = "user: use SQLite|agent: done|action: changeda.go|action: ran go vet|action: changedb.go"
	const fromClaude = "user: plain words|user: array words|agent: a thought|action: changed/w/a.go|action: ran cat|agent: Which?\n- A|" +
		"user: A it is|agent: the plan|approval: User has approved your plan.|user: (refused the last step) use B|brief: look around"
	for name, c := range map[string]struct{ lines, want string }{
		"a.jsonl":          {claudeLines, fromClaude},
		"saved.jsonl":      {"\ufeff" + strings.ReplaceAll(strings.TrimSpace(claudeLines), "\n", "\r\n"), fromClaude},
		codexName:          {codexLines, fromCodex},
		codexName + ".zst": {codexLines, fromCodex},
	} {
		source := save(t, filepath.Join(t.TempDir(), name), c.lines)
		records, end := read(t, source, 0, nil)
		last := records[len(records)-1]
		if got := describe(records); got != c.want || end != int64(len(c.lines)) || last.Dir != "/w" || last.Branch != "main" {
			t.Errorf("%s: got %q up to %d, last %+v", name, got, end, last)
		}
		rest, _ := read(t, source, last.Start, nil)
		if describe(rest) != describe([]Record{last}) || rest[0].Start != last.Start || source.Agent == Codex && rest[0].Dir != "/w" {
			t.Errorf("%s: resumed with %+v", name, rest)
		}
	}
}

func TestHalfWrittenLineIsLeft(t *testing.T) {
	source := save(t, filepath.Join(t.TempDir(), "a.jsonl"), claudeLines+`{"type":"user","message":{"content":"half`)
	if _, end := read(t, source, 0, nil); end != int64(len(claudeLines)) {
		t.Errorf("read up to %d of %d", end, len(claudeLines))
	}
}

func TestLongLines(t *testing.T) {
	line := func(n int) string {
		return `{"message":{"content":"` + strings.Repeat("x", n) + `"},"type":"user"}` + "\n"
	}
	source := save(t, filepath.Join(t.TempDir(), "a.jsonl"), line(MaxLine)+line(20<<20)+line(1))
	var warnings []string
	records, _ := read(t, source, 0, func(w string) { warnings = append(warnings, w) })
	if len(records) != 2 || len(records[0].Turns[0].Text) != 20<<20 || len(warnings) != 1 || !strings.Contains(warnings[0], "the limit is 64 MB") {
		t.Errorf("%d records, warnings %q", len(records), warnings)
	}
}

func TestDeepLineIsSkipped(t *testing.T) {
	source := save(t, filepath.Join(t.TempDir(), "a.jsonl"), strings.Repeat("[", 8<<20)+"\n"+claudeLines)
	if records, _ := read(t, source, 0, nil); len(records) == 0 {
		t.Error("the lines after it are lost")
	}
}

func TestFind(t *testing.T) {
	testenv.Isolate(t)
	home, root := os.Getenv("HOME"), "/w/my_app.v2"
	inClaude := func(dir, name string) {
		save(t, filepath.Join(home, ".claude/projects", ClaudeProject(dir), name), `{"type":"summary"}`+"\n"+`{"cwd":`+strconv.Quote(dir)+`}`)
	}
	inClaude(root, "a.jsonl")
	inClaude(root, "a/subagents/agent-1.jsonl")
	inClaude(root+"/web", "b.jsonl")
	inClaude("/w/my-app-v2", "same-folder-name.jsonl")
	meta := `{"type":"session_meta","payload":{"cwd":"` + root + `"}}`
	save(t, filepath.Join(home, ".codex/sessions/2026/09/01", codexName), meta)
	save(t, filepath.Join(home, ".codex/sessions/2026/09/01", codexName+".zst"), meta)
	save(t, filepath.Join(home, ".codex/archived_sessions/rollout-2026-08-01T08-00-00-t2_r.jsonl.zst"), meta)
	save(t, filepath.Join(home, ".codex/sessions/rollout-2026-08-01T08-00-00-t3.jsonl"), codexLines)
	save(t, filepath.Join(home, ".claude/settings.json"), `{"cleanupPeriodDays": 7}`)
	var got []string
	for _, s := range Find([]string{root}, nil, func(dir string) bool { return strings.HasPrefix(dir, root) }) {
		got = append(got, s.ID+filepath.Ext(s.Path))
		if s.Agent == Claude && !s.Expires.Equal(s.Modified.AddDate(0, 0, 7)) {
			t.Errorf("%s expires %v", s.ID, s.Expires)
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != "a.jsonl a.jsonl b.jsonl t1.jsonl t2.zst" {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(claudeLines)
	f.Add(codexLines)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.jsonl", codexName} {
			records, end := read(t, save(t, filepath.Join(dir, name), content), 0, nil)
			if end > int64(len(content)) || slices.ContainsFunc(records, func(r Record) bool { return r.Start >= r.End || r.End > end }) {
				t.Fatalf("offsets are out of range: %+v up to %d", records, end)
			}
		}
	})
}
