package undo

// This file gives the keys by which a change finds the few fixes that are worth comparing with it.

import "slices"

// returning is the key of a line that comes back, so that the same line going finds nothing.
func returning(k Key) Key { return ^k }

// Keys lists what to file the fix under. A change that undoes or touches it has one of them among its own.
func (f Fix) Keys() []Key {
	var list []Key
	for i := range f {
		h := &f[i]
		for _, k := range h.Added {
			if k.weight() >= minUnique {
				list = append(list, k)
			}
		}
		for _, k := range h.Removed {
			if k.weight() >= minDistinctive {
				list = append(list, returning(k))
			}
		}
		for _, pair := range h.edges() {
			list = append(list, pair[1].after(pair[0]))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Keys lists what to look fixes up by: the lines that come or go, and the lines that become or stop being neighbours.
func (c *Change) Keys() []Key {
	var list []Key
	for _, f := range c.files {
		for k, n := range f.net {
			if n < 0 && k.weight() >= minUnique {
				list = append(list, k)
			} else if n > 0 && k.weight() >= minDistinctive {
				list = append(list, returning(k))
			}
		}
	}
	for pair := range c.byPair {
		list = append(list, pair[1].after(pair[0]))
	}
	slices.Sort(list)
	return slices.Compact(list)
}
