package embed

import (
	"math"
	"strings"
	"testing"
)

// spell returns the text of each row.
func spell(rows []int) []string {
	names := table[rowAt(int(uint32At(0))):]
	var pieces []string
	for _, row := range rows {
		if row < 256 {
			pieces = append(pieces, string([]byte{byte(row)}))
		} else {
			pieces = append(pieces, names[uint32At(endsAt+4*row):uint32At(endsAt+4*row+4)])
		}
	}
	return pieces
}

func TestTokenize(t *testing.T) {
	for word, want := range map[string]string{
		"error":    " error",
		"deadlock": " dead|lock",
		"404":      " |4|0|4",
		"鬱":        " |\xe9|\xac|\xb1",
	} {
		if got := strings.Join(spell(tokenize(word)), "|"); got != want {
			t.Errorf("tokenize(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestMeaningDecidesDistance(t *testing.T) {
	var m Model
	sum := func(text string) (v Vector) {
		for word := range strings.FieldsSeq(text) {
			v.Add(m.Word([]byte(word)), 1)
		}
		v.Normalize()
		return v
	}
	for _, c := range [][3]string{
		{"login fails", "cannot sign in", "chart has the wrong colour"},
		{"the program is slow", "poor performance", "typo in a heading"},
		{"invoice amount", "billing payment total", "thread deadlock"},
	} {
		text, near, far := sum(c[0]), sum(c[1]), sum(c[2])
		if a, b := text.Dot(&near), text.Dot(&far); a < b+0.1 {
			t.Errorf("%q: %.2f to %q, %.2f to %q", c[0], a, c[1], b, c[2])
		}
		if length := text.Length(); math.Abs(float64(length)-1) > 1e-5 {
			t.Errorf("%q has length %v", c[0], length)
		}
	}
	if sum("") != (Vector{}) {
		t.Error("a text without words is not zero")
	}
}

func FuzzTokenize(f *testing.F) {
	f.Add("nullpointerexception")
	f.Add("\x80连接\xff")
	f.Fuzz(func(t *testing.T, word string) {
		if got := strings.Join(spell(tokenize(word)), ""); got != " "+word {
			t.Fatalf("the tokens of %q spell %q", word, got)
		}
	})
}
