package fixindex

import (
	"reflect"
	"slices"
	"testing"

	"github.com/errlog-dev/errlog/gate/undo"
)

func sampleLinks() []*Link {
	fix := undo.NewFix([]undo.Edit{{OldPath: "a.go", Path: "a.go", Old: "one\ntwo\nthree\n", New: "one\n2\nthree\n"}})
	return []*Link{
		{Commit: "c1", Subject: "fix: a", Markers: []string{"a"}, Files: []string{"a.go"}, Fix: fix},
		{Commit: "c2", Subject: "Revert", Reverts: "c1", Markers: []string{}, Files: []string{"b.go"}, Fix: undo.Fix{}},
	}
}

// A damaged cache must never give a wrong answer: that would let a fix go unguarded.
func TestDamageIsNoticed(t *testing.T) {
	links, tips := sampleLinks(), []string{"c2", "c9"}
	sound := encodeSegment(7, tips, links)
	keys := append(links[0].Fix.Probes(), pathKey("b.go"))
	try := func(data []byte) (read bool) {
		s, ok := decodeSegment(data, 7)
		if !ok {
			return false
		}
		found, err := s.find(keys)
		if !slices.Equal(s.tips, tips) || (err == nil && !reflect.DeepEqual(found, links)) {
			t.Fatalf("got tips %q and links %v from %x", s.tips, found, data)
		}
		return err == nil
	}
	if !try(sound) {
		t.Fatal("a sound segment was refused")
	}
	for i := range sound {
		if try(sound[:i]) {
			t.Fatalf("%d of %d bytes passed for a segment", i, len(sound))
		}
		for bit := range 8 {
			data := slices.Clone(sound)
			data[i] ^= 1 << bit
			try(data)
		}
		data := slices.Clone(sound)
		clear(data[i:min(i+2*keySize, len(data))])
		try(data)
	}
}

// FuzzSegment goes behind the sums too, which random bytes would never get past.
func FuzzSegment(f *testing.F) {
	links := sampleLinks()
	f.Add(encodeSegment(0, []string{"c2"}, links))
	f.Add(appendLink(nil, links[0])[8:])
	f.Fuzz(func(t *testing.T, data []byte) {
		s, ok := decodeSegment(data, 0)
		if !ok {
			s = segment{keys: data, links: data}
		}
		_, _ = s.all()
		_, _ = s.find([]undo.Key{pathKey("a.go")})

		l, err := decodeLink(data)
		if err != nil {
			return
		}
		s, _ = decodeSegment(encodeSegment(0, nil, []*Link{l}), 0)
		if again, err := s.all(); err != nil || !reflect.DeepEqual(again, []*Link{l}) {
			t.Fatalf("%+v came back as %+v, %v", l, again, err)
		}
	})
}
