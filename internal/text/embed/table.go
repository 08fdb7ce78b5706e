package embed

import (
	_ "embed" // for the table
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// table is read in place, so it costs nothing until a word is looked up.
// generate.go writes it, and NOTICE gives its origin. In order, little-endian:
//
//	count   uint32
//	lookup  [65536]uint16   a hash table of row numbers by token; 0 is free
//	ends    [count+1]uint32 where each row's token lies in names
//	rows    [count]         a float32 step, then four bits for each value
//	names   the tokens' text
//
// The first 256 rows stand for single bytes. The rest are in the order in
// which the tokenizer learned them, so a row's number is also its merge rank.
//
//go:embed table.bin
var table string

const (
	lookupAt = 4
	endsAt   = lookupAt + 2<<16
	rowSize  = 4 + Dims/2
)

func uint32At(i int) uint32 {
	return uint32(table[i]) | uint32(table[i+1])<<8 | uint32(table[i+2])<<16 | uint32(table[i+3])<<24
}

// rowAt returns where a row starts. The names start where the rows end.
func rowAt(row int) int {
	return endsAt + 4*int(uint32At(0)+1) + row*rowSize
}

// rowOf returns the row of a token, or 0 if there is none.
func rowOf(token string) int {
	names := table[rowAt(int(uint32At(0))):]
	for slot := uint16(xxhash.Sum64String(token)); ; slot++ {
		row := int(uint16(uint32At(lookupAt + 2*int(slot))))
		if row == 0 || names[uint32At(endsAt+4*row):uint32At(endsAt+4*row+4)] == token {
			return row
		}
	}
}

// tokenize returns the rows that spell a word. It starts from single
// characters and keeps joining the two neighbours of the lowest rank.
func tokenize(word string) (rows []int) {
	word = " " + word
	if row := rowOf(word); row != 0 {
		return []int{row}
	}
	cuts := make([]int, 0, 32)
	for i := range word {
		cuts = append(cuts, i)
	}
	cuts = append(cuts, len(word))

	for {
		best, bestRank := 0, math.MaxInt
		for i := 1; i+1 < len(cuts); i++ {
			if row := rowOf(word[cuts[i-1]:cuts[i+1]]); row != 0 && row < bestRank {
				best, bestRank = i, row
			}
		}
		if best == 0 {
			break
		}
		cuts = slices.Delete(cuts, best, best+1)
	}

	for i := range len(cuts) - 1 {
		piece := word[cuts[i]:cuts[i+1]]
		if row := rowOf(piece); row != 0 {
			rows = append(rows, row)
			continue
		}
		for _, b := range []byte(piece) {
			rows = append(rows, int(b))
		}
	}
	return rows
}

// addRow adds one token's values to v.
func (v *Vector) addRow(row int) {
	at := rowAt(row)
	step := math.Float32frombits(uint32At(at))
	for i, levels := range []byte(table[at+4:][:Dims/2]) {
		v[2*i] += (float32(levels&15) - 7.5) * step
		v[2*i+1] += (float32(levels>>4) - 7.5) * step
	}
}
