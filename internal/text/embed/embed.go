// Package embed turns words into vectors that lie close together
// when their meanings do. The pretrained table is inside the binary.
package embed

import "math"

// Dims is the number of values in a Vector.
const Dims = 256

// maxRemembered bounds a Model's memory, at a kilobyte a word.
const maxRemembered = 8192

// A Vector is a point in the built-in model's space.
type Vector [Dims]float32

// Word returns the vector of one lower-case word. Its length says how much
// meaning the word carries: "the" is short and "deadlock" is long.
func Word(word string) Vector {
	var v Vector
	for _, row := range tokenize(word) {
		v.addRow(row)
	}
	// At full length, a rare word of many tokens would drown the rest of its text.
	if length := v.Length(); length > 0 {
		v.scale(1 / float32(math.Sqrt(float64(length))))
	}
	return v
}

// A Model remembers the vectors of the words that it has met. The zero
// value is ready for use, by one goroutine at a time.
type Model struct {
	known map[string]*Vector
}

// Word is like the function Word, but remembers. The result must not be changed.
func (m *Model) Word(word []byte) *Vector {
	if v, ok := m.known[string(word)]; ok {
		return v
	}
	if m.known == nil || len(m.known) == maxRemembered {
		m.known = map[string]*Vector{}
	}
	v := Word(string(word))
	m.known[string(word)] = &v
	return &v
}

// Add adds w, times weight, to v.
func (v *Vector) Add(w *Vector, weight float32) {
	for i := range v {
		v[i] += w[i] * weight
	}
}

// Dot returns the dot product, which for unit vectors is their cosine.
func (v *Vector) Dot(w *Vector) float32 {
	var sum float32
	for i := range v {
		sum += v[i] * w[i]
	}
	return sum
}

// Length returns the Euclidean norm.
func (v *Vector) Length() float32 {
	return float32(math.Sqrt(float64(v.Dot(v))))
}

// Normalize gives v the length 1, unless it is zero.
func (v *Vector) Normalize() {
	if length := v.Length(); length > 0 {
		v.scale(1 / length)
	}
}

func (v *Vector) scale(by float32) {
	for i := range v {
		v[i] *= by
	}
}
