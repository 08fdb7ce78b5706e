package packedit

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/format/whypack"
)

// Merge joins two changes to a pack, decision by decision. A person's edit or
// deletion beats the distiller's change; only two people can conflict.
func Merge(base, ours, theirs string) (merged string, clean bool) {
	if merged, clean = merge3.Value(base, ours, theirs); clean {
		return merged, true
	}
	b, o, t := newSide(base), newSide(ours), newSide(theirs)
	if cmp.Or(Editable(b.pack), Editable(o.pack), Editable(t.pack)) != nil {
		return merge3.Text(base, ours, theirs)
	}
	frame, rebuild, clean := mergeFrames(b, o, t)

	var edits []splice.Edit
	var appended []string
	for _, name := range o.order {
		source, ok := mergeDecision(name, b, o, t)
		clean = clean && ok
		span := o.decisions[name].Span
		switch {
		case source == "":
			span = withGap(o.pack, span)
		case rebuild:
			appended = append(appended, source)
		case source == o.source(name):
			continue
		}
		edits = append(edits, splice.Edit{Start: span.Start, End: span.End, New: source})
	}
	for _, name := range t.order {
		if o.source(name) == "" {
			source, ok := mergeDecision(name, b, o, t)
			clean = clean && ok
			if source != "" {
				appended = append(appended, source)
			}
		}
	}
	p := whypack.Parse("", ownLineEnds(o.pack, frame))
	if !rebuild {
		p = apply(o.pack, edits)
	}
	if len(appended) > 0 {
		p = appendSource(p, strings.Join(appended, "\n"))
	}
	intent, ok := mergeIntent(b.pack.Intent, o.pack.Intent, t.pack.Intent)
	return AddMarks(setIntent(p, intent), append(o.pack.Marks, t.pack.Marks...)...).Text, clean && ok
}

// side is one version of a pack, with its decisions by title.
type side struct {
	pack      *whypack.Pack
	order     []string
	decisions map[string]whypack.Decision
	marked    map[string]bool // the keys and sums of its marks
}

func newSide(text string) side {
	s := side{pack: whypack.Parse("", text), decisions: map[string]whypack.Decision{}, marked: map[string]bool{}}
	seen := map[string]int{}
	for _, d := range s.pack.Decisions {
		seen[d.Title]++
		name := d.Title + "\n" + strconv.Itoa(seen[d.Title])
		s.order, s.decisions[name] = append(s.order, name), d
	}
	for _, m := range s.pack.Marks {
		s.marked[m.Key], s.marked[m.Sum] = true, true
	}
	return s
}

// source returns a decision's lines with LF ends, or nothing when the side lacks it.
func (s side) source(name string) string {
	d, ok := s.decisions[name]
	if !ok {
		return ""
	}
	return lf(s.pack.Source(d))
}

func (s side) distilled(name string) bool {
	return s.source(name) != "" && s.marked[sum(s.source(name))]
}

// dropped reports whether this side once had a decision that the other side's
// distiller has written anew.
func (s side) dropped(name string, other side) bool {
	d := other.decisions[name]
	key := parseTitle(d.Title).key()
	return s.source(name) == "" && other.distilled(name) && s.marked[key] && latest(s.pack, key) == nil
}

func lf(s string) string {
	return strings.TrimRight(strings.ReplaceAll(s, "\r\n", "\n"), "\r\n") + "\n"
}

func mergeDecision(name string, b, o, t side) (source string, clean bool) {
	base, ours, theirs := b.source(name), o.source(name), t.source(name)
	if o.dropped(name, t) || t.dropped(name, o) {
		return "", true
	}
	if source, clean = merge3.Value(base, ours, theirs); clean {
		return source, true
	}
	switch {
	case t.distilled(name) && o.distilled(name) && base == "":
		return ours + "\n" + theirs, true // two accounts, and neither is the newer
	case t.distilled(name):
		return ours, true
	case o.distilled(name):
		return theirs, true
	case ours == "" || theirs == "":
		return merge3.Conflict(ours, theirs), false
	}
	return merge3.Text(base, ours, theirs)
}

func mergeIntent(base, ours, theirs string) (string, bool) {
	if intent, clean := merge3.Value(base, ours, theirs); clean {
		return intent, true
	}
	if base == "" {
		return ours + "\n\n" + theirs, true
	}
	intent, clean := merge3.Text(lf(base), lf(ours), lf(theirs))
	return strings.TrimSuffix(intent, "\n"), clean
}

// mergeFrames merges what stands around the decisions. Where that is not ours
// as it was, the pack has to be rebuilt around it.
func mergeFrames(b, o, t side) (frame string, rebuild, clean bool) {
	ours, head := o.frame("")
	base, _ := b.frame(head)
	theirs, _ := t.frame(head)
	if b.pack.Text == "" {
		// Both sides made the pack, so each grew from an empty one.
		title, _, _ := strings.Cut(ours, "\n")
		base, _ = newSide(title + strings.TrimPrefix(blank(""), "# Why: ")).frame(head)
	}
	frame, clean = merge3.Text(base, ours, theirs)
	return frame, frame != ours, clean
}

// frame returns a pack without its intent, decisions and marks. The comment
// under the title is a tool's, with a date in it; it is returned as head, or
// replaced by the one given.
func (s side) frame(otherHead string) (frame, head string) {
	p := s.pack
	var cuts []splice.Edit
	cut := func(span whypack.Span) {
		span = withGap(p, span)
		cuts = append(cuts, splice.Edit{Start: span.Start, End: span.End})
	}
	for _, d := range p.Decisions {
		cut(d.Span)
	}
	for _, m := range p.Marks {
		cut(m.Span)
	}
	p = apply(p, cuts)
	if span := marksHeadSpan(p); span.End > 0 {
		p = replace(p, withGap(p, span), "")
	}
	frame = strings.Replace(lf(setIntent(p, "").Text), "\n"+whypack.NoDecisions+"\n", "", 1)
	for line := range strings.Lines(frame) {
		if strings.HasPrefix(line, "<!-- grepathy:v1 ") || line == headComment+"\n" {
			if otherHead != "" {
				frame = strings.Replace(frame, line, otherHead, 1)
			}
			return frame, line
		}
	}
	return frame, ""
}
