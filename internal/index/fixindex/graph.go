package fixindex

import (
	"encoding/binary"
	"strconv"
	"strings"
)

// graph is the ancestry of every scanned commit, so that no question about it needs git.
// It is read in place from the cache. Parents come before their children, and each commit is:
//
//	id       uint64  the first 16 digits of its id
//	first    uint32  the position of its first parent, plus one; 0 for none
//	second   uint32  the same for its second parent, and the flag unread
//
// A merge of more parents has extra nodes with the id 0, each of which joins two.
type graph struct{ old, new []byte }

const (
	nodeSize = 16
	// unread marks a past fix that a hook had no time for.
	unread = 1 << 31
)

var le = binary.LittleEndian

// number is a commit's id as the graph has it. A short id is filled up with zeros.
func number(id string) uint64 {
	digits := min(len(id), 16)
	n, _ := strconv.ParseUint(id[:digits], 16, 64)
	return n << (4 * (16 - digits))
}

func (g *graph) len() int { return (len(g.old) + len(g.new)) / nodeSize }

func (g *graph) node(i int) []byte {
	if at := i * nodeSize; at >= len(g.old) {
		return g.new[at-len(g.old):]
	}
	return g.old[i*nodeSize:]
}

func (g *graph) number(i int) uint64 { return le.Uint64(g.node(i)) }

// name is what git knows the commit at a position by.
func (g *graph) name(i int) string {
	digits := strconv.FormatUint(g.number(i), 16)
	return strings.Repeat("0", 16-len(digits)) + digits
}

// parents gives -1 for a parent that is absent.
func (g *graph) parents(i int) (first, second int) {
	node := g.node(i)
	return int(le.Uint32(node[8:])) - 1, int(le.Uint32(node[12:])&^unread) - 1
}

// position is -1 for a commit that was not scanned. The commits that are asked about are mostly the latest.
func (g *graph) position(id string) int {
	want := number(id)
	for i := g.len() - 1; i >= 0 && want != 0; i-- {
		if g.number(i) == want {
			return i
		}
	}
	return -1
}

// add appends a commit whose parents are at these positions, and returns its own.
func (g *graph) add(id uint64, parents []int) int {
	first, second := -1, -1
	for n, parent := range parents {
		switch n {
		case 0:
			first = parent
		case 1:
			second = parent
		default:
			second = g.add(0, []int{second, parent})
		}
	}
	g.new = le.AppendUint64(g.new, id)
	g.new = le.AppendUint32(g.new, uint32(first+1))
	g.new = le.AppendUint32(g.new, uint32(second+1))
	return g.len() - 1
}

// markUnread is for a commit that was just added.
func (g *graph) markUnread(i int) {
	node := g.node(i)
	le.PutUint32(node[12:], le.Uint32(node[12:])|unread)
}

// unread lists the positions of the commits that are so marked.
func (g *graph) unread() []int {
	var positions []int
	for i := range g.len() {
		if le.Uint32(g.node(i)[12:])&unread != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// whole copies the graph into one row. With read set, it leaves out the marks.
func (g *graph) whole(read bool) []byte {
	row := append(append([]byte{}, g.old...), g.new...)
	for at := 12; read && at < len(row); at += nodeSize {
		le.PutUint32(row[at:], le.Uint32(row[at:])&^unread)
	}
	return row
}

// reached says, by position, which commits are a given one or its ancestors.
func (g *graph) reached(id string) []bool {
	reached := make([]bool, 1+g.len()) // the first stands for no parent
	start := g.position(id)
	reached[1+start] = true
	for i := start; i >= 0; i-- {
		if reached[1+i] {
			first, second := g.parents(i)
			reached[1+first], reached[1+second] = true, true
		}
	}
	return reached[1:]
}
