package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The page stays readable, and of a size that a browser opens, by these limits. The JSON has none.
const (
	maxTiles    = 24 // of a folder's map
	maxChildren = 40 // listed in a folder
	maxListed   = 5  // entries under a file, and rows of a list before it folds
	maxCharted  = 24 // months

	headingHeight = 7    // in percent of the map
	minArea       = 9000 // a tile's share of its box in percent, times the box's area: about a hundredth of the map
)

// node is a spot as the page draws it.
type node struct {
	*Spot
	ID, Name string
	// Share is its heat beside that of the hottest in its folder, in percent.
	Share    float64
	Nodes    []node
	Tiles    []tile
	Rows     []*Row
	More     int // children or rows that are left out
	IsFolder bool
}

// tile is a node's box on its folder's map. The last may stand for all that are too small to draw.
type tile struct {
	Box
	Node *node
	Rest int
	// Heading is true of the strip above a folder that is large enough to show what it holds.
	Heading bool
}

// Roomy reports whether a tile has the height for a second line.
func (t tile) Roomy() bool { return t.H >= 2.2*headingHeight }

// Labelled reports whether a tile has room for a name.
func (t tile) Labelled() bool { return t.H >= headingHeight && t.W >= 3 }

// nodeOf lays out a spot and all that is under it. next numbers the nodes.
func nodeOf(s *Spot, parent string, next *int) node {
	*next++
	n := node{Spot: s, ID: "spot-" + strconv.Itoa(*next), Name: strings.TrimPrefix(s.Path, parent+"/"), IsFolder: len(s.Children) > 0}
	if !n.IsFolder {
		n.Rows = s.rows[:min(len(s.rows), maxListed)]
		n.More = len(s.rows) - len(n.Rows)
		return n
	}
	n.Name += "/"
	for _, c := range s.Children[:min(len(s.Children), maxChildren)] {
		child := nodeOf(c, s.Path, next)
		child.Share = percent(c.heat(), s.Children[0].heat())
		n.Nodes = append(n.Nodes, child)
	}
	n.More = len(s.Children) - len(n.Nodes)
	n.Tiles = tilesOf(n, Box{0, 0, 100, 100})
	return n
}

// tilesOf fills a box with what a folder holds.
func tilesOf(n node, in Box) []tile {
	total := 0
	for _, c := range n.Children {
		total += c.heat()
	}
	var tiles []tile
	var weights []int
	rest := total
	for i, c := range n.Nodes {
		if i == maxTiles || i > 0 && percent(c.heat(), total)*in.W*in.H < minArea {
			break
		}
		tiles, weights = append(tiles, tile{Node: &n.Nodes[i]}), append(weights, c.heat())
		rest -= c.heat()
	}
	if left := len(n.Children) - len(tiles); left > 0 {
		// A long tail would crowd out the hot spots, so its box is not to scale.
		tiles, weights = append(tiles, tile{Rest: left}), append(weights, min(rest, (total-rest)/8+1))
	}
	var all []tile
	for i, b := range partition(in, weights) {
		t := tiles[i]
		t.Box = b
		if t.Node == nil || !t.Node.IsFolder || b.H < 5*headingHeight || b.W < 20 {
			all = append(all, t)
			continue
		}
		t.H, t.Heading = headingHeight, true
		all = append(append(all, t), tilesOf(*t.Node, Box{b.X, b.Y + t.H, b.W, b.H - t.H})...)
	}
	return all
}

// Level is the shade of a tile, from 1 to 4.
func (t tile) Level() int { return 1 + min(3, int(t.W*t.H/400)) }

// Head lists the hottest of a folder's nodes. The others are shown on request.
func (n node) Head() []node { return n.Nodes[:min(len(n.Nodes), 2*maxListed)] }

// Tail is what Head leaves.
func (n node) Tail() []node { return n.Nodes[len(n.Head()):] }

func percent(n, total int) float64 { return 100 * float64(n) / float64(max(total, 1)) }

// series is one row of the chart by month.
type series struct {
	Name  string
	Class string
	Total int
	Bars  []bar
}

// bar is one month of a series. X and W are in percent of the chart, and H of its tallest bar.
type bar struct {
	Month, Label string
	Count        int
	X, W, H      float64
}

// seriesOf charts the latest months. Fixes and recurrences share one scale, and the exemptions another.
func seriesOf(months []Month, exemptions []string) []series {
	months = months[max(0, len(months)-maxCharted):]
	slots := float64(max(len(months), 6))
	var all []series
	tallest := map[bool]int{} // by whether it is an exemption
	add := func(name, class string, count func(Month) int) {
		s := series{Name: name, Class: class}
		for i, m := range months {
			b := bar{Month: m.Month, Count: count(m), X: 100 * float64(i) / slots, W: 100 / slots}
			if at, err := time.Parse("2006-01", m.Month); err == nil && (len(months)-1-i)%((len(months)+5)/6) == 0 {
				b.Label = at.Format("Jan ’06")
			}
			s.Bars, s.Total = append(s.Bars, b), s.Total+b.Count
			tallest[class == "warn"] = max(tallest[class == "warn"], b.Count)
		}
		if s.Total > 0 || class == "bad" {
			all = append(all, s)
		}
	}
	add("Logged fixes", "good", func(m Month) int { return m.Fixes })
	add("Past fixes", "soft", func(m Month) int { return m.PastFixes })
	add("Recurrences", "bad", func(m Month) int { return m.Recurrences })
	for _, name := range exemptions {
		add(name, "warn", func(m Month) int { return m.Exemptions[name] })
	}
	for _, s := range all {
		for i := range s.Bars {
			s.Bars[i].H = percent(s.Bars[i].Count, tallest[s.Class == "warn"])
		}
	}
	return all
}

// exemptionsIn names the exemptions that were used at all.
func exemptionsIn(months []Month) []string {
	used := map[string]int{}
	for _, m := range months {
		maps.Copy(used, m.Exemptions)
	}
	return slices.Sorted(maps.Keys(used))
}

// share is one line of a table of parts of a whole.
type share struct {
	Name, Meaning, Class string
	Count                int
	Percent              float64
}

// number writes 12345 as 12,345.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}
