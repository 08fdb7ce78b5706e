package report

import "slices"

// Box is a rectangle, in percent of the map, so that the map fits any width and its text keeps its size.
type Box struct{ X, Y, W, H float64 }

// mapAspect is the map's width over its height on a wide screen.
const mapAspect = 2.4

// partition cuts a box into one for each weight, largest first. It halves the weights
// and cuts the longer side, again and again, which keeps the boxes near to square.
func partition(b Box, weights []int) []Box {
	if len(weights) <= 1 {
		return slices.Repeat([]Box{b}, len(weights))
	}
	total := 0
	for _, w := range weights {
		total += w
	}
	n, half := 1, weights[0]
	for n < len(weights)-1 && 2*half+weights[n] <= total {
		half += weights[n]
		n++
	}
	share := float64(half) / float64(max(total, 1))
	one, other := b, b
	if b.W*mapAspect >= b.H {
		one.W = b.W * share
		other.X, other.W = b.X+one.W, b.W-one.W
	} else {
		one.H = b.H * share
		other.Y, other.H = b.Y+one.H, b.H-one.H
	}
	return append(partition(one, weights[:n]), partition(other, weights[n:])...)
}
