package undo

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestCuttingAnEditIntoPiecesChangesNoHunk(t *testing.T) {
	random, cut := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		lines := make([]string, 1500)
		for i := range lines {
			lines[i] = fmt.Sprintf([]string{"call(%d);\n", "x = y + %d; // why\n", "/* note\n %d */\n"}[random.IntN(3)], i)
		}
		e := Edit{OldPath: "a.c", Path: "a.c", Old: strings.Join(lines, "")}
		for n := range 5 {
			at := random.IntN(len(lines) - 3)
			lines = slices.Replace(lines, at, at+random.IntN(3), fmt.Sprintf("changed(%d);\n", n))
		}
		e.New = strings.Join(lines, "")
		cut += len(pieces(e)) - 1
		a, b := trimShared(linesOf(e.Path, e.Old), linesOf(e.Path, e.New))
		if got, want := NewFix([]Edit{e}), Fix(hunksOf(e.Path, a, b)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if cut < 100 {
		t.Errorf("only %d cuts were made", cut)
	}
}
