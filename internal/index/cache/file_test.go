package cache

import (
	"reflect"
	"slices"
	"testing"
)

func sample() *File {
	return New("id", [][]byte{[]byte("first"), {}, []byte("third")}, []Pointer{{9, 2}, {5, 0}, {5, 2}, {7, 1}, {1, 0}})
}

// lookUp returns the rows of a key.
func lookUp(f *File, key uint64) ([]string, error) {
	numbers, err := f.Find(nil, key)
	var rows []string
	for _, n := range numbers {
		row, err := f.Row(n)
		if err != nil {
			return nil, err
		}
		rows = append(rows, string(row))
	}
	return rows, err
}

// Verdicts rest on these files, so damage must never pass for an answer, not even for "no rows".
func TestDamageIsNoticed(t *testing.T) {
	want := map[uint64][]string{0: nil, 1: {"first"}, 5: {"first", "third"}, 6: nil, 7: {""}, 9: {"third"}, 10: nil}
	answers := func(data []byte) int {
		f, count := parse("id", data), 0
		for key, rows := range want {
			got, err := lookUp(f, key)
			if err != nil || f.Len() == 0 {
				continue
			}
			if !slices.Equal(got, rows) {
				t.Fatalf("key %d gave %q from %x", key, got, data)
			}
			count++
		}
		return count
	}
	intact := sample().data
	if answers(intact) != len(want) || parse("other", intact).Len() != 0 {
		t.Fatal("an intact file must answer, and only under its own identity")
	}
	for i := range intact {
		if answers(intact[:i]) > 0 {
			t.Fatalf("%d of %d bytes passed for a file", i, len(intact))
		}
		for bit := range 8 {
			data := slices.Clone(intact)
			data[i] ^= 1 << bit
			answers(data)
		}
		data := slices.Clone(intact)
		clear(data[i:min(i+2*pointerSize, len(data))])
		answers(data)
	}
}

func TestABuildWithNoVersionHasANameOfItsOwn(t *testing.T) {
	if name := Build(); name == "" || name == "0" || name == "(devel)" {
		t.Errorf("this build is named %q", name)
	}
}

type everyKind struct {
	number int
	flag   bool
	text   string
	texts  []string
	hashes []uint64
}

func (v *everyKind) layout(c *Codec) {
	c.Int(&v.number)
	c.Bool(&v.flag)
	c.String(&v.text)
	c.Strings(&v.texts)
	Hashes(c, &v.hashes)
}

func TestCodec(t *testing.T) {
	want := everyKind{-300, true, "é\x00", []string{"", "b"}, []uint64{1 << 63, 0}}
	var out Codec
	want.layout(&out)
	for length := range len(out.Row) + 1 {
		var got everyKind
		in := Reader(out.Row[:length])
		got.layout(&in)
		if whole := length == len(out.Row); (in.Err() == nil) != whole || (whole && !reflect.DeepEqual(got, want)) {
			t.Errorf("%d of %d bytes gave %+v, %v", length, len(out.Row), got, in.Err())
		}
	}
}

// The header's hash is made to hold, so that the fuzzer gets past it.
func FuzzFile(f *testing.F) {
	f.Add(sample().data)
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clone(data)
		if len(data) >= headerSize {
			le.PutUint64(data, headerSum("", data))
		}
		rows, _ := lookUp(parse("", data), 5)
		var v everyKind
		in := Reader(data)
		v.layout(&in)
		if len(rows) > len(data) || len(v.text)+len(v.texts)+len(v.hashes) > 2*len(data) {
			t.Fatalf("%d bytes gave %q and %+v", len(data), rows, v)
		}
	})
}
