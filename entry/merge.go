package entry

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// Merge joins two versions of a file entry by entry and field by field, and the
// prose around the entries as text. An entry goes only if one side removed it and
// the other left it as it was. A clash is left between conflict markers.
func Merge(base, ours, theirs *File) (merged string, clean bool) {
	eol := ours.EOL
	if !strings.Contains(ours.Text, eol) {
		eol = theirs.EOL
	}
	b, o, t := takeApart(base, eol), takeApart(ours, eol), takeApart(theirs, eol)
	o.followRenames(b)
	t.followRenames(b)
	prose, clean := merge3.Text(b.prose, o.prose, t.prose)
	banner, _ := merge3.Value(b.banner, o.banner, t.banner)
	if banner != "" && prose != "" && banner[0] == '=' {
		banner = eol + banner
	}
	whole := Parse("", prose+banner)
	o.moveTo(prose, whole)
	t.moveTo(prose, whole)

	var out []placed
	keep := func(at *placed, lines string, ok bool) {
		out, clean = append(out, placed{Entry: at.Entry, offset: at.offset, lead: at.lead, lines: lines}), clean && ok
	}
	// moved reports whether theirs alone took an entry into the archive, or out of it.
	moved := func(key string) bool {
		old, mine, yours := b.byKey[key], o.byKey[key], t.byKey[key]
		return mine != nil && yours != nil && mine.Archived != yours.Archived && old != nil && old.Archived == mine.Archived
	}
	for _, side := range []*apart{o, t} {
		for _, e := range side.entries {
			old, mine, yours := b.byKey[e.key], o.byKey[e.key], t.byKey[e.key]
			switch {
			case mine != nil && yours != nil:
				if moved(e.key) == (side == t) {
					lines, ok := mergeEntry(old, mine, yours)
					keep(e, lines, ok)
				}
			case old == nil:
				keep(e, e.lines, true)
			case old.Tidy() == e.Tidy(): // the other side removed it
			case side == o:
				keep(e, merge3.Conflict(e.lines, ""), false)
			default:
				keep(e, merge3.Conflict("", e.lines), false)
			}
		}
	}
	return assemble(whole.Text, out, eol), clean
}

// apart is a file as its prose, and the entries that stand in it.
type apart struct {
	prose string
	// banner is the archive's title, where that ends the prose. Merged as text, a
	// new one would clash with any change to the line above it.
	banner  string
	entries []*placed
	byKey   map[string]*placed
}

type placed struct {
	*Entry
	key    string
	offset int    // in the prose
	lead   string // the blank lines above, which go wherever the entry goes
	lines  string
}

func takeApart(f *File, eol string) *apart {
	if src := withEOL(f.Text, f.EOL, eol); src != f.Text {
		f = Parse(f.Path, src)
	}
	a := &apart{byKey: make(map[string]*placed, len(f.Entries))}
	var prose strings.Builder
	at, seen := 0, make(map[string]int, len(f.Entries))
	for i := range f.Entries {
		e := &f.Entries[i]
		start := e.Remove().Start
		prose.WriteString(f.Text[at:start])
		at = e.End
		// Entries with one header are told apart by their order.
		header := e.Date + " " + Key(e.Area)
		seen[header]++
		p := &placed{e, header + "#" + strconv.Itoa(seen[header]), prose.Len(), f.Text[start:e.Start], e.Text()}
		a.entries, a.byKey[p.key] = append(a.entries, p), p
	}
	a.prose = prose.String() + f.Text[at:]
	if p := Parse("", a.prose); p.archiveStart > 0 && strings.TrimSpace(a.prose[p.archiveStart:]) == "" {
		start := p.overBlanks(p.archiveBar)
		a.prose, a.banner = a.prose[:start], a.prose[start:]
	}
	return a
}

// followRenames gives an entry its key in base where the header does not tell:
// the header was edited, or entries that share one changed their order.
func (a *apart) followRenames(base *apart) {
	type symptom struct{ err, cause string }
	same := func(x, y *placed) bool { return x != nil && y != nil && x.Error == y.Error && x.Cause == y.Cause }
	lost := map[symptom][]*placed{}
	for _, old := range base.entries {
		if !same(old, a.byKey[old.key]) && old.Error != "" {
			lost[symptom{old.Error, old.Cause}] = append(lost[symptom{old.Error, old.Cause}], old)
		}
	}
	for _, e := range a.entries {
		like := lost[symptom{e.Error, e.Cause}]
		if len(like) == 0 || same(base.byKey[e.key], e) {
			continue
		}
		key, other := like[0].key, a.byKey[like[0].key]
		if other != nil && (other.Date != e.Date || other.Area != e.Area) {
			continue // that entry is still there, with its text edited
		}
		lost[symptom{e.Error, e.Cause}] = like[1:]
		delete(a.byKey, e.key)
		if other != nil {
			other.key, a.byKey[e.key] = e.key, other
		}
		e.key, a.byKey[key] = key, e
	}
}

// moveTo finds each entry's place in the merged prose.
func (a *apart) moveTo(prose string, merged *File) {
	edits := splice.Between(a.prose, prose)
	shift := 0
	for _, e := range a.entries {
		for len(edits) > 0 && edits[0].End <= e.offset && edits[0].Start < e.offset {
			shift += len(edits[0].New) - (edits[0].End - edits[0].Start)
			edits = edits[1:]
		}
		if len(edits) > 0 && edits[0].Start < e.offset {
			e.offset = edits[0].Start
		}
		e.offset = min(e.offset+shift, len(prose))
		// Each stays on its own side of the archive's title.
		if was, is := e.File.inArchive(e.Start), merged.inArchive(e.offset); is && !was {
			e.offset = merged.overBlanks(merged.insertAt)
		} else if was && !is && merged.archiveStart > 0 {
			e.offset = merged.overBlanks(merged.archiveEnd)
		}
	}
}

// assemble puts entries back in the prose, but never inside a conflict there,
// where choosing a side would drop them.
func assemble(prose string, entries []placed, eol string) string {
	slices.SortStableFunc(entries, func(a, b placed) int { return cmp.Compare(a.offset, b.offset) })
	var b strings.Builder
	at, inConflict := 0, false
	flush := func() {
		for ; len(entries) > 0 && entries[0].offset <= at; entries = entries[1:] {
			e := entries[0]
			if b.Len() > 0 && e.Start == 0 {
				e.lead = eol // it was the first line of its file
			}
			b.WriteString(e.lead + e.lines)
		}
	}
	for line := range strings.SplitAfterSeq(prose, eol[len(eol)-1:]) {
		if !inConflict {
			flush()
		}
		if merge3.IsMarker(line) {
			inConflict = line[0] != '>'
		}
		b.WriteString(line)
		at += len(line)
	}
	flush()
	return b.String()
}

// mergeEntry merges two versions of an entry. With no base, both sides added it.
func mergeEntry(base, ours, theirs *placed) (lines string, clean bool) {
	old := parts{fields: []part{{name: FieldFix, value: Pending}, {name: FieldStatus, value: Open + "."}}}
	if base != nil {
		if lines, ok := merge3.Value(base.lines, ours.lines, theirs.lines); ok {
			return lines, true
		}
		old = base.parts()
	}
	mine, yours := ours.parts(), theirs.parts()
	clean = true
	if base != nil && ours.heading(&mine) != theirs.heading(&yours) {
		switch base.heading(&old) {
		case ours.heading(&mine):
			mine.header = yours.header
		case theirs.heading(&yours):
		default:
			mine.header, clean = merge3.Conflict(mine.header, yours.header), false
		}
	}
	var names []string
	for _, f := range slices.Concat(mine.fields, yours.fields) {
		if !slices.Contains(names, f.name) {
			names = append(names, f.name)
		}
	}
	for _, name := range names {
		values, ok := mergeField(name, old.values(name), mine.values(name), yours.values(name))
		if ok {
			mine.put(name, values)
			continue
		}
		clash := merge3.Conflict(mine.style.fields(name, mine.values(name)), mine.style.fields(name, yours.values(name)))
		mine.replace(name, []part{{name: name, text: clash}})
		clean = false
	}
	return mine.String(), clean
}

// heading is what the lines before the first field say, whatever their layout.
func (e *Entry) heading(p *parts) string { return e.Date + " " + e.Area + "\n" + e.afterHeader(p) }

func mergeField(name string, base, ours, theirs []string) (merged []string, clean bool) {
	// says gives the same for values that differ only in how they are put.
	says := func(values []string) string {
		s := strings.Join(values, "\x00")
		if name == FieldStatus {
			return strings.ToUpper(strings.TrimRight(s, "."))
		} else if name == FieldFix && isPending(s) {
			return ""
		}
		return s
	}
	switch b, o, t := says(base), says(ours), says(theirs); {
	case t == b, t == o:
		return ours, true
	case o == b:
		return theirs, true
	case rank(name) < 0, bodySpecs[rank(name)].List == nil:
		return nil, false
	case !bodySpecs[rank(name)].Commas:
		return mergeSets(base, ours, theirs), true
	}
	items := func(values []string) []string { return appendItems(nil, strings.Join(values, ",")) }
	if all := mergeSets(items(base), items(ours), items(theirs)); len(all) > 0 {
		return []string{strings.Join(all, ", ")}, true
	}
	return nil, true
}

// mergeSets keeps what either side added, less what either removed.
func mergeSets(base, ours, theirs []string) []string {
	in := map[string]*[3]bool{}
	for side, items := range [...][]string{base, ours, theirs} {
		for _, item := range items {
			in[item] = cmp.Or(in[item], new([3]bool))
			in[item][side] = true
		}
	}
	var merged []string
	for _, item := range slices.Concat(ours, theirs) {
		if at := in[item]; at != nil && (!at[0] || (at[1] && at[2])) {
			merged = append(merged, item)
		}
		delete(in, item)
	}
	return merged
}
