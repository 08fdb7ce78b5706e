package packedit

import (
	"cmp"
	"slices"

	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/format/whypack"
)

// Age says whether a batch comes from a newer part of the transcript than the pack's decisions.
type Age int

// The ages of a batch.
const (
	Fresh    Age = iota // newer than all of it
	Replayed            // read once before, so it only fills gaps
	Late                // older than some of it, so it also reverses nothing
)

// Draft is a decision from the distiller.
type Draft struct {
	whypack.Decision
	Origin string `json:"origin,omitempty"` // a hash of the turn that it came from
}

// Batch is what one part of a transcript gave.
type Batch struct {
	Intent string  `json:"intent,omitempty"`
	Drafts []Draft `json:"drafts"`
	Age    Age     `json:"age,omitempty"`
}

// Around is what is known beyond the pack.
type Around struct {
	Others []*whypack.Pack // the other packs of the work tree
	Past   []whypack.Mark  // the decisions that a commit or this clone has ever held
}

// Change is a decision that File added or brought up to date.
type Change struct {
	whypack.Decision
	Updated bool `json:"updated"`
}

// File adds batches to a pack. What a person wrote, edited or deleted stays so.
func File(p *whypack.Pack, around Around, batches []Batch) (*whypack.Pack, []Change) {
	f := filer{pack: p, others: around.Others, owned: ownedMarks(append([]*whypack.Pack{p}, around.Others...), around.Past)}
	for _, batch := range batches {
		for _, draft := range batch.Drafts {
			f.file(draft, batch.Age)
		}
		// The first intent stays: a later part of a session sees only its own corner.
		if f.pack.Intent == "" && len(f.changes) > 0 {
			f.pack = setIntent(f.pack, paragraphs(batch.Intent))
		}
	}
	for i, c := range f.changes {
		f.changes[i].Decision = *latest(f.pack, parseTitle(c.Title).key())
	}
	return f.pack, f.changes
}

// ownedMarks returns the marks of the decisions that a person edited or deleted.
func ownedMarks(packs []*whypack.Pack, past []whypack.Mark) (owned []whypack.Mark) {
	present := map[string]bool{}
	for _, p := range packs {
		sums, intact := map[string]bool{}, map[string]bool{}
		for _, d := range p.Decisions {
			present[parseTitle(d.Title).key()], sums[sum(p.Source(d))] = true, true
		}
		for _, m := range p.Marks {
			intact[m.Key] = intact[m.Key] || sums[m.Sum]
		}
		for _, m := range p.Marks {
			if !intact[m.Key] {
				owned = append(owned, m)
			}
		}
	}
	for _, m := range past {
		if !present[m.Key] {
			owned = append(owned, m)
		}
	}
	return owned
}

type filer struct {
	pack    *whypack.Pack
	others  []*whypack.Pack
	owned   []whypack.Mark
	changes []Change
}

func (f *filer) file(draft Draft, age Age) {
	d := draft.Decision
	d.Title = inline(d.Title)
	mark := MarkFor(d.Title)
	mark.Origin = cmp.Or(draft.Origin, none)
	d.Supersedes = f.reversed(d)
	if age == Late {
		d.Supersedes = ""
	}
	old := latest(f.pack, mark.Key)
	switch {
	case old != nil && old.SupersededBy == "":
		if age == Fresh && untouched(f.pack, *old) {
			f.refresh(*old, d, mark)
		}
		return
	case old != nil && (age != Fresh || d.Supersedes != old.SupersededBy):
		// A reversed decision comes back only by reversing its reversal.
		return
	case slices.ContainsFunc(f.owned, func(m whypack.Mark) bool { return rewords(m, mark) && !replaces(d, m) }):
		return
	}
	source := Render(d)
	mark.Sum = sum(source)
	f.pack = AddMarks(appendSource(f.pack, source), mark)
	f.changes = append(f.changes, Change{Decision: d})
}

// replaces reports whether d reverses the decision of a mark, and so is not a rewording of it.
func replaces(d whypack.Decision, m whypack.Mark) bool {
	return d.Supersedes != "" && parseTitle(d.Supersedes).key() == m.Key
}

// reversed returns the title of the standing decision that d names or negates.
func (f *filer) reversed(d whypack.Decision) string {
	packs, own := append([]*whypack.Pack{f.pack}, f.others...), parseTitle(d.Title)
	if named := parseTitle(d.Supersedes); d.Supersedes != "" && named.key() != own.key() {
		if old := standing(packs, named); old != nil {
			return old.Title
		}
	}
	// Across packs, a like title alone is too little to go on.
	if old := standing(packs[:1], own.opposite()); old != nil {
		return old.Title
	}
	return ""
}

// refresh rewrites a decision of the distiller's own, keeping what the new account leaves out.
func (f *filer) refresh(old, d whypack.Decision, mark whypack.Mark) {
	d.Title, d.Supersedes = old.Title, cmp.Or(old.Supersedes, d.Supersedes)
	d.Considered, d.Risk, d.Attention = cmp.Or(d.Considered, old.Considered), cmp.Or(d.Risk, old.Risk), cmp.Or(d.Attention, old.Attention)
	// "discussed" is also what is left when there is no evidence, so it overrides nothing.
	if d.Status == whypack.Discussed || old.Status == whypack.Directed {
		d.Status, d.Note = old.Status, old.Note
	}
	touches := slices.Clone(old.Touches)
	for _, touch := range d.Touches {
		if !slices.Contains(touches, touch) {
			touches = append(touches, touch)
		}
	}
	d.Touches = touches
	source, was := Render(d), sum(f.pack.Source(old))
	mark.Sum = sum(source)
	if mark.Sum == was {
		return
	}
	edits := []splice.Edit{{Start: old.Span.Start, End: old.Span.End, New: source}}
	for _, m := range f.pack.Marks {
		if m.Sum == was {
			edits = append(edits, splice.Edit{Start: m.Span.Start, End: m.Span.End, New: mark.String() + "\n"})
		}
	}
	f.pack = apply(f.pack, edits)
	if !slices.ContainsFunc(f.changes, func(c Change) bool { return c.Title == d.Title }) {
		f.changes = append(f.changes, Change{Decision: d, Updated: true})
	}
}
