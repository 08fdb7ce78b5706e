package search

import "math"

// A packed vector is a float32 scale, then a signed byte for each value. The
// scale makes it a unit vector.
const scaleSize = 4

func pack(row []byte, vector []float32) []byte {
	var largest, squares float64
	for _, v := range vector {
		largest = max(largest, math.Abs(float64(v)))
	}
	start := len(row)
	row = append(row, make([]byte, scaleSize+len(vector))...)
	if largest == 0 {
		return row
	}
	for i, v := range vector {
		level := math.RoundToEven(float64(v) * (math.MaxInt8 / largest))
		row[start+scaleSize+i] = byte(int8(level))
		squares += level * level
	}
	le.PutUint32(row[start:], math.Float32bits(float32(1/math.Sqrt(squares))))
	return row
}

// cosine compares two packed vectors. The second may have other bytes after it.
func cosine(a, b []byte) float32 {
	scale := math.Float32frombits(le.Uint32(a)) * math.Float32frombits(le.Uint32(b))
	a, b = a[scaleSize:], b[scaleSize:len(a)]
	sum := 0
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		sum += times(a[0], b[0]) + times(a[1], b[1]) + times(a[2], b[2]) + times(a[3], b[3]) +
			times(a[4], b[4]) + times(a[5], b[5]) + times(a[6], b[6]) + times(a[7], b[7])
	}
	for i := range a {
		sum += times(a[i], b[i])
	}
	return float32(sum) * scale
}

func times(a, b byte) int { return int(int8(a)) * int(int8(b)) }
