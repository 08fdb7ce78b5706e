// Package jsonc adds to and takes from a JSON settings file, which may hold
// comments and trailing commas, and leaves every other byte alone.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/errlog-dev/errlog/internal/edit/block"
)

// maxBrackets bounds the depth of the parser's recursion, which has no limit of its own.
const maxBrackets = 100_000

// Doc is a parsed file. A path names a value by its keys from the top object;
// in an array, the key is an index.
type Doc struct {
	root        hujson.Value
	eol, indent string
	padded      bool // it has an object on one line as formatters write it: { "a": 1 }
}

// Parse reads a file's text. A blank one is an empty object.
func Parse(src string) (*Doc, error) {
	d := &Doc{eol: block.LineEnd(src), indent: "  ", padded: strings.Contains(src, `{ "`)}
	if strings.TrimSpace(src) == "" {
		src = "{}" + d.eol
	}
	if strings.Count(src, "[")+strings.Count(src, "{") > maxBrackets {
		return nil, fmt.Errorf("over the limit of %d opening brackets", maxBrackets)
	}
	var err error
	if d.root, err = hujson.Parse([]byte(src)); err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	if len(top.Members) > 0 {
		lead := string(top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(lead, '\n'); i >= 0 && strings.Trim(lead[i+1:], " \t") == "" {
			d.indent = lead[i+1:]
		}
	}
	return d, nil
}

// String returns the file's text.
func (d *Doc) String() string { return string(d.root.Pack()) }

// Empty reports whether the file holds nothing but braces and space.
func (d *Doc) Empty() bool { return strings.Join(strings.Fields(string(d.root.Pack())), "") == "{}" }

// Get returns the value at path as compact standard JSON, or "".
func (d *Doc) Get(path ...string) string {
	v := d.find(path)
	if v == nil {
		return ""
	}
	return compact(v)
}

// Add puts value, which is JSON, at path, unless something is there already.
func (d *Doc) Add(value string, path ...string) error {
	_, err := d.ensure(path, value)
	return err
}

// Replace puts value, which is JSON, in place of the one at path.
func (d *Doc) Replace(value string, path ...string) error {
	v, err := d.ensure(path, value)
	if err != nil {
		return err
	}
	replacement, err := d.format(value, len(path))
	v.Value = replacement.Value
	return err
}

// Append adds value, which is JSON, to the array at path.
func (d *Doc) Append(value string, path ...string) error {
	v, err := d.ensure(path, "[]")
	if err != nil {
		return err
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%s is not an array", strings.Join(path, "."))
	}
	element, err := d.format(value, len(path)+1)
	if err != nil {
		return err
	}
	d.unfold(path)
	array.Elements = append(array.Elements, element)
	d.placeLast(items(v), &array.AfterExtra, len(path))
	return nil
}

// Delete removes the value at path, then each parent that this leaves empty.
func (d *Doc) Delete(path ...string) {
	target := d.find(path)
	if target == nil || len(path) == 0 {
		return
	}
	parent := path[:len(path)-1]
	v := d.find(parent)
	cut(v, slices.IndexFunc(items(v), func(it item) bool { return it.value == target }))
	if isBare(v) {
		d.Delete(parent...)
	}
}

// DeleteElements removes the elements of the array at path that match, given
// as compact JSON. An element that does not match but holds an array under the
// key nested loses its matching elements instead. Whatever this empties goes too.
func (d *Doc) DeleteElements(match func(element string) bool, nested string, path ...string) {
	if v := d.find(path); v != nil && sweep(v, match, nested) {
		d.Delete(path...)
	}
}

// sweep reports whether it emptied the array v.
func sweep(v *hujson.Value, match func(string) bool, nested string) bool {
	array, ok := v.Value.(*hujson.Array)
	if !ok || len(array.Elements) == 0 {
		return false
	}
	for i := len(array.Elements) - 1; i >= 0; i-- {
		element := &array.Elements[i]
		inner := member(element, nested)
		if match(compact(element)) || inner != nil && sweep(inner, match, nested) {
			cut(v, i)
		}
	}
	return isBare(v)
}

func (d *Doc) find(path []string) *hujson.Value {
	v := &d.root
	for _, key := range path {
		if v = member(v, key); v == nil {
			return nil
		}
	}
	return v
}

// member returns the last value under key, which is the one that JSON readers keep.
func member(v *hujson.Value, key string) *hujson.Value {
	if array, ok := v.Value.(*hujson.Array); ok {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(array.Elements) {
			return &array.Elements[i]
		}
	}
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := len(object.Members) - 1; i >= 0; i-- {
			if m := &object.Members[i]; m.Name.Value.(hujson.Literal).String() == key {
				return &m.Value
			}
		}
	}
	return nil
}

// ensure returns the value at path, adding it as initial when it is missing.
func (d *Doc) ensure(path []string, initial string) (*hujson.Value, error) {
	if v := d.find(path); v != nil {
		return v, nil
	}
	depth := len(path) - 1
	parent, err := d.ensure(path[:depth], "{}")
	if err != nil {
		return nil, err
	}
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return nil, fmt.Errorf("%s is not an object", strings.Join(path[:depth], "."))
	}
	value, err := d.format(initial, len(path))
	if err != nil {
		return nil, err
	}
	value.BeforeExtra = hujson.Extra(" ")
	d.unfold(path[:depth])
	object.Members = append(object.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(path[depth])}, Value: value})
	d.placeLast(items(parent), &object.AfterExtra, depth)
	return d.find(path), nil
}

func (d *Doc) format(value string, depth int) (hujson.Value, error) {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(value), strings.Repeat(d.indent, depth), d.indent); err != nil {
		return hujson.Value{}, err
	}
	v, err := hujson.Parse(bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte(d.eol)))
	if err == nil {
		foldLists(&v)
	}
	return v, err
}

func compact(v *hujson.Value) string {
	c := v.Clone()
	c.Minimize()
	return string(c.Pack())
}
