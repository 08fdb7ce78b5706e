package transcript

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyProgramsAndSubcommandsAreKept(t *testing.T) {
	for command, want := range map[string]string{
		`sqlcmd -S db -U sa -P hunter2`:                         "sqlcmd",
		`mongosh -u app -p hunter2`:                             "mongosh",
		`htpasswd -b users ann hunter2`:                         "htpasswd",
		`echo hunter | sudo -S apt update`:                      "echo; sudo",
		`redis-cli hunter`:                                      "redis-cli",
		`PGPASSWORD=hunter2 /usr/bin/psql shop`:                 "psql",
		`cd /home/ann/acme && go test ./... 2>&1 | tail -5`:     "cd; go test; tail",
		"git commit -m \"use `hunter` $(hunter)\"\ngit push":    "git commit; git push",
		`git -c http.extraHeader=hunter2 fetch`:                 "git",
		"cat >f <<E\nhunter\n$(hunter)\nE":                      "cat",
		`for f in hunter; do npm run "$f"; done`:                "npm run",
		`docker login -p 'hunter2; hunter`:                      "docker login",
		`"hunter2" | ConvertTo-SecureString`:                    "ConvertTo-SecureString",
		`$password = hunter2`:                                   "",
		"make " + strings.Repeat("(", 2*maxCommand) + " hunter": "",
	} {
		if got := strings.Join(programsIn(command), "; "); got != want {
			t.Errorf("%.60s: got %q, want %q", command, got, want)
		}
	}
}

func TestOnlyTypedWordsAreKept(t *testing.T) {
	for message, want := range map[string]string{
		"# Context from my IDE setup:\n\n## Active selection:\nno\n## My request for Codex:\nno\n## My request for Codex:\nyes": "yes",
		"# Files mentioned by the user:\n\n## a.png: /no\n\n## My request:\nyes":                                                "yes",
		"# Context from my IDE setup:\nno":                                             "",
		"<recommended_plugins>\nno\n</recommended_plugins>":                            "",
		"<user_action>\n  <context>no</context></user_action>":                         "",
		`<teammate-message teammate_id="a">no</teammate-message>`:                      "",
		"<new>no</new>yes <newer kind=\"x\">no</newer>":                                "yes",
		"<a-note>no</a-note> yes <a-note>no</a-note>":                                  "yes",
		"<ide_selection>no</ide_selection> no</ide_selection>yes":                      "yes",
		"yes\n<cut-short>no":                                                           "yes",
		"<image name=[Image #1]>":                                                      "",
		"</image>":                                                                     "",
		"<task-notification>no</task-notification>\nFull transcript available at: /no": "",
		`<selection of="List<T>">no</selection>yes`:                                    "yes",
		"<_context>no</_context>yes":                                                   "yes",
		"<Button> is misplaced":                                                        "<Button> is misplaced",
		"UserPromptSubmit operation blocked by hook:\nno":                              "",
		"SubagentStop hook feedback:\nno":                                              "",
		"PostToolUse:Bash hook blocking error from command: no":                        "",
		"The hook fails":                                                               "The hook fails",
		"<mode/>yes":                                                                   "yes",
		"Operation stopped by hook: no":                                                "",
		"return List<Item>, and put <b>it</b> in a <table>":                            "return List<Item>, and put <b>it</b> in a <table>",
		"<command-name>/clear</command-name><command-args></command-args>":             "",
		"<command-message>no</command-message>\n<command-name>/plan</command-name>\n<command-args>yes</command-args>": "/plan yes",
	} {
		if got := typed(message); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestRecordsOfRealHosts(t *testing.T) {
	const fork = `{"timestamp":"2026-04-11T20:00:00.001Z","type":"session_meta","payload":{"id":"01900000-0002-7000-8000-000000000000","cwd":"/w","source":{"subagent":{}}}}
{"timestamp":"2026-04-11T20:00:00.001Z","type":"session_meta","payload":{"id":"01900000-0000-7000-8000-000000000000","cwd":"/w","source":"cli"}}
{"timestamp":"2026-04-11T20:00:00.001Z","type":"event_msg","payload":{"type":"task_started","turn_id":"01900000-0001-7000-8000-000000000000"}}
{"timestamp":"2026-04-11T20:00:00.002Z","type":"event_msg","payload":{"type":"user_message","message":"no"}}
{"timestamp":"2026-04-11T20:00:00.003Z","type":"event_msg","payload":{"type":"task_started","turn_id":"01900000-0003-7000-8000-000000000000"}}
{"timestamp":"2026-04-11T20:00:00.003Z","type":"event_msg","payload":{"type":"user_message","message":"review it"}}
`
	script, _ := json.Marshal("await tools.exec_command({cmd:\"go test -run \\\"no\\\"\"}); await tools.exec_command({workdir: '/w', cmd: `git status $no`});" +
		`await tools.apply_patch("*** Begin Patch\n*** Update File: a.go\n+no")`)
	for name, c := range map[string]struct{ file, lines, want string }{
		"a plan": {"a.jsonl", `{"type":"user","planContent":"Use SQLite","message":{"content":"Implement the following plan:\n\nUse SQLite"}}
{"type":"user","message":{"content":"Implement the following plan:\n\nIndex it\n\nIf you need specific details from before exiting plan mode, read /no"}}
`, "approval: approved this plan:\nUse SQLite|approval: approved this plan:\nIndex it"},
		"a file that starts as an approval does": {"a.jsonl", `{"type":"user","message":{"content":[{"type":"tool_result","content":"User has approved refund 7"}]}}
{"type":"user","message":{"content":"go on"}}
`, "user: go on"},
		"messages typed mid-turn": {"a.jsonl", `{"type":"queue-operation","operation":"enqueue","content":"only here"}
{"type":"queue-operation","operation":"remove"}
{"type":"queue-operation","operation":"enqueue","content":"attached too"}
{"type":"queue-operation","operation":"enqueue","content":"<task-notification>no</task-notification>"}
{"type":"queue-operation","operation":"enqueue","content":"/model"}
{"type":"queue-operation","operation":"enqueue","content":"go on"}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"attached too"}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"bash","prompt":"no"}}
{"type":"queue-operation","operation":"dequeue"}
{"type":"user","message":{"content":"go on"}}
{"type":"user","message":{"content":"go on"}}
{"type":"user","origin":{"kind":"task-notification"},"message":{"content":"no"}}
`, "user: only here|user: attached too|user: go on|user: go on"},
		"a script for the exec tool": {codexName, `{"type":"event_msg","payload":{"type":"task_started"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"no, since no event repeats it"}]}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","input":` + string(script) + `}}
{"type":"event_msg","payload":{"type":"patch_apply_end","success":true,"changes":{"/w/a.go":{"content":"no"}}}}
{"type":"event_msg","payload":{"type":"patch_apply_end","success":false,"changes":{"/w/no.go":{}}}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","input":"*** Add File: b.go\n"}}
{"type":"event_msg","payload":{"type":"patch_apply_end","success":true,"changes":{"/w/b.go":{}}}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"mysql\",\"-pa;no\"]}"}}
`, "action: ran go test; git status|action: changed/w/a.go|action: changedb.go|action: ran mysql"},
		"a fork":                      {codexName, fork, "brief: review it"},
		"a fork with no ids of turns": {codexName, strings.NewReplacer("turn_id", "other", "00.003Z", "02.000Z").Replace(fork), "brief: review it"},
	} {
		records, _ := read(t, save(t, filepath.Join(t.TempDir(), c.file), c.lines), 0, nil)
		if got := describe(records); got != c.want || records[0].Subagent != strings.HasPrefix(name, "a fork") {
			t.Errorf("%s: got %q, of a subagent: %v", name, got, records[0].Subagent)
		}
	}
}
