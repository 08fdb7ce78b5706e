package jsonc

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// item is an array's element or an object's member, with the space and
// comments that lead up to it.
type item struct {
	lead  *hujson.Extra
	value *hujson.Value
}

func items(v *hujson.Value) []item {
	var all []item
	switch c := v.Value.(type) {
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, item{&c.Elements[i].BeforeExtra, &c.Elements[i]})
		}
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, item{&c.Members[i].Name.BeforeExtra, &c.Members[i].Value})
		}
	}
	return all
}

// isBare reports whether an array or object holds neither items nor comments.
func isBare(v *hujson.Value) bool {
	return len(strings.Join(strings.Fields(string(hujson.Value{Value: v.Value}.Pack())), "")) == len("{}")
}

// placeLast gives a new last item its own line. Comments before the closing
// bracket, in tail, stay with the item that they followed.
func (d *Doc) placeLast(all []item, tail *hujson.Extra, depth int) {
	last := all[len(all)-1]
	comments := strings.TrimRight(string(*tail), space)
	closing := string(*tail)[len(comments):]
	*last.lead = hujson.Extra(comments + d.eol + strings.Repeat(d.indent, depth+1))
	if len(all) == 1 && !strings.Contains(closing, "\n") {
		closing = d.eol + strings.Repeat(d.indent, depth)
	}
	*tail = hujson.Extra(closing)
	// hujson spells a trailing comma as a non-nil AfterExtra on the last item.
	if len(all) > 1 && all[len(all)-2].value.AfterExtra != nil {
		last.value.AfterExtra = hujson.Extra{}
	}
}

// cut removes item i of an array or object and keeps the comments before it.
func cut(v *hujson.Value, i int) {
	all := items(v)
	gone := all[i]
	lead, comma := string(*gone.lead), gone.value.AfterExtra != nil
	var next *hujson.Extra
	switch c := v.Value.(type) {
	case *hujson.Array:
		c.Elements, next = slices.Delete(c.Elements, i, i+1), &c.AfterExtra
	case *hujson.Object:
		c.Members, next = slices.Delete(c.Members, i, i+1), &c.AfterExtra
	}
	if all = items(v); i < len(all) {
		next = all[i].lead
	} else if i > 0 && comma && all[i-1].value.AfterExtra == nil {
		all[i-1].value.AfterExtra = hujson.Extra{}
	} else if i > 0 && !comma {
		lead = string(all[i-1].value.AfterExtra) + lead
		all[i-1].value.AfterExtra = nil
	}
	comments := strings.TrimRight(lead, space)
	if comments != "" && !strings.HasPrefix(strings.TrimLeft(string(*next), " \t\r"), "\n") {
		comments = lead // a line comment needs its newline
	}
	*next = hujson.Extra(comments + string(*next))
}

// foldLists puts each array of plain values on one line, as formatters do.
func foldLists(v *hujson.Value) {
	all := items(v)
	for _, it := range all {
		foldLists(it.value)
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok || len(all) == 0 || slices.ContainsFunc(all, func(it item) bool { return len(items(it.value)) > 0 }) {
		return
	}
	for _, it := range all {
		*it.lead = hujson.Extra(" ")
	}
	*all[0].lead, array.AfterExtra = nil, nil
}

// unfold gives each item its own line, in the value at path and those around it,
// before that value grows. A formatter would reject them half on one line.
func (d *Doc) unfold(path []string) {
	for depth := range len(path) + 1 {
		v := d.find(path[:depth])
		all := items(v)
		if !d.padded || len(all) == 0 || strings.Trim(string(*all[0].lead), " ") != "" {
			continue
		}
		tail := tailOf(v)
		for _, it := range all {
			if strings.Trim(string(*it.lead), " ") == "" {
				*it.lead = hujson.Extra(d.eol + strings.Repeat(d.indent, depth+1))
			}
		}
		if strings.Trim(string(*tail), " ") == "" {
			*tail = hujson.Extra(d.eol + strings.Repeat(d.indent, depth))
		}
	}
}

// tailOf returns the space and comments before the closing bracket of an array or object.
func tailOf(v *hujson.Value) *hujson.Extra {
	if array, ok := v.Value.(*hujson.Array); ok {
		return &array.AfterExtra
	}
	return &v.Value.(*hujson.Object).AfterExtra
}
