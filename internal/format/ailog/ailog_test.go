package ailog

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

func init() { testenv.SeedRapid() }

func line(id, msg string) string { return fmt.Sprintf("{\"id\": %q, \"msg\": %q}\n", id, msg) }

func withVector(l, vector string) string {
	return strings.Replace(l, "}", `, "embedding": `+vector+"}", 1)
}

func logOf(t *testing.T, content string) safefile.Dir {
	t.Helper()
	files := safefile.Dir(t.TempDir())
	if err := os.WriteFile(files.Path(File), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t *testing.T, files safefile.Dir) string {
	t.Helper()
	data, err := files.Read(File, MaxSize)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestParse(t *testing.T) {
	notes, problems := Parse(`{"id":"a","ts":"2026-05-18T16:22:00+02:00","agent":"claude","tags":["x"],"msg":"caf\u00e9","embedding":[0.5,-1],"pr":7}` +
		"\r\n\n{\"id\":\"torn\n[1]\n{\"msg\":\"no id\"}\n<<<<<<< HEAD\n" + line("b", "two") + line("b", "two"))
	if len(notes) != 2 || notes[0].Msg != "café" || notes[0].Time().Hour() != 14 || !notes[0].HasTag("X") || notes[1].Line != 7 || notes[1].Tags == nil {
		t.Errorf("notes = %+v", notes)
	}
	if vector, model := notes[0].Vector(); !slices.Equal(vector, []float32{0.5, -1}) || model != "" {
		t.Errorf("vector = %v of %q", vector, model)
	}
	if len(problems) != 4 || problems[0].Line != 3 || !strings.Contains(problems[3].String(), ".ailog:6: line skipped: a conflict marker") {
		t.Errorf("problems = %v", problems)
	}
}

func TestDeepLineIsSkipped(t *testing.T) {
	const depth = 20_000
	notes, problems := Parse(`{"id":"a","msg":"b","x":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}\n" + line("b", "two"))
	if len(notes) != 1 || len(problems) != 1 {
		t.Errorf("notes = %+v, problems = %v", notes, problems)
	}
}

func TestTime(t *testing.T) {
	for _, ts := range []string{"2026-05-18T14:22:00Z", "2026-05-18T15:22:00.5+0100", "2026-05-18 09:22:00-05:00", "2026-05-18T14:22:00"} {
		if got := (&Note{TS: ts}).Time().Format("01-02 15:04"); got != "05-18 14:22" {
			t.Errorf("%s reads as %s", ts, got)
		}
	}
}

func TestAppendFollowsTheFile(t *testing.T) {
	const added = `{"id": "n", "ts": "t", "agent": "a", "tags": [], "msg": "<é>"}`
	for before, want := range map[string]string{
		"":                         added + "\n",
		"\ufeff":                   "\ufeff" + added + "\n",
		"{}\r\n":                   "{}\r\n" + added + "\r\n",
		"{}\n{\"id\": \"to":        "{}\n{\"id\": \"to\n" + added + "\n",
		"\xff\xfe{\x00}\x00\n\x00": "{}\n" + added + "\n",
	} {
		files := logOf(t, before)
		if err := Append(files, Note{ID: "n", TS: "t", Agent: "a", Tags: []string{}, Msg: "<é>"}); err != nil {
			t.Fatal(err)
		}
		if got := read(t, files); got != want {
			t.Errorf("after %q: %q, want %q", before, got, want)
		}
	}
}

func TestAnyNoteReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.StringN(1, -1, -1)
		want := Note{ID: "a", Agent: some.Draw(t, "agent"), Tags: []string{some.Draw(t, "tag")}, Msg: some.Draw(t, "msg"), Line: 1}
		l, err := format(want)
		if notes, _ := Parse(l); err != nil || !reflect.DeepEqual(notes, []Note{want}) {
			t.Fatalf("%q reads as %+v (%v)", l, notes, err)
		}
	})
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	files := safefile.Dir(t.TempDir())
	var writers sync.WaitGroup
	for i := range 24 {
		writers.Go(func() {
			id := fmt.Sprint(i)
			if err := errors.Join(Append(files, Note{ID: id, Msg: "m"}), SetVectors(files, "m1", map[string][]float32{id: {1}})); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	notes, problems, err := Load(files)
	if len(notes) != 24 || problems != nil || err != nil || slices.ContainsFunc(notes, func(n Note) bool { return !n.MadeBy("m1", 1) }) {
		t.Errorf("%+v, %v, %v", notes, problems, err)
	}
}

func TestSetVectorsKeepsTheRest(t *testing.T) {
	const rest = "torn\r\n{\"id\":\"b\",  \"msg\":\"two\"}"
	files := logOf(t, `{"id":"a","embedding":[9],"pr":{"n":7},"msg":"one"}`+"\r\n"+rest)
	if err := SetVectors(files, "m1", map[string][]float32{"a": {0.25, 1}}); err != nil {
		t.Fatal(err)
	}
	if got, want := read(t, files), `{"id": "a", "pr": {"n":7}, "msg": "one", "embedding": [0.25,1], "embedding_model": "m1"}`+"\r\n"+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMerge(t *testing.T) {
	a, b, c, edited := line("a", "one"), line("b", "two"), line("c", "three"), line("a", "won")
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, m := range map[string]struct{ base, ours, theirs, want string }{
		"both add":           {a, a + b, a + c, a + b + c},
		"both add one note":  {"", a + b, c + a, a + b + c},
		"torn line":          {a, a + "{to", a + c, a + "{to\n" + c},
		"line ends":          {a, crlf(a + b), a + c, crlf(a + b + c)},
		"removal":            {a + b, a + b + c, b, b + c},
		"edit":               {a, a + b, edited, edited + b},
		"two vectors":        {a, withVector(a, "[1]"), withVector(a, "[2]"), withVector(a, "[1]")},
		"vector and edit":    {a, withVector(a, "[1]"), edited, edited},
		"vector and removal": {a + b, b, withVector(a, "[1]") + b, b},
	} {
		if got, err := Merge([]byte(m.base), []byte(m.ours), []byte(m.theirs)); err != nil || string(got) != m.want {
			t.Errorf("%s: %q, %v; want %q", name, got, err, m.want)
		}
	}
	got, err := Merge([]byte(a), []byte(edited+b), []byte(line("a", "uno")+c))
	if notes, problems := Parse(string(got)); !errors.Is(err, ErrConflict) || len(notes) != 4 || len(problems) != 3 {
		t.Errorf("two edits: %q, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(line("a", "one")+"{to", withVector(line("b", "two"), "[1]"))
	f.Fuzz(func(t *testing.T, ours, theirs string) {
		ours, theirs = "\n"+ours, "\n"+theirs // no byte order mark
		merged, _ := Merge(nil, []byte(ours), []byte(theirs))
		kept, _ := Parse(string(merged))
		all, _ := Parse(ours + theirs)
		for _, n := range all {
			n.Vector()
			if !slices.ContainsFunc(kept, func(k Note) bool { return k.ID == n.ID && k.Msg == n.Msg }) {
				t.Fatalf("%+v is not in %q", n, merged)
			}
		}
	})
}
