package undo

// This file makes indentation count, in the languages where it says which block a line is in.

import (
	"path"
	"slices"
	"strings"
)

// nests reports whether a file is Python or YAML.
func nests(name string) bool {
	return slices.Contains([]string{".py", ".pyi", ".yml", ".yaml"}, strings.ToLower(path.Ext(name)))
}

// nested is linesOf with keys that also stand for the line that each is under. A new width of indentation changes none of them.
func nested(name, src string) []line {
	lines, python := linesOf(name, src), syntaxOf(name).docstrings
	type level struct {
		indent int
		block  Key // what a line that is indented further is under
	}
	open := []level{{indent: -1}}
	for i := 1; i < len(lines)-1; i++ {
		l := lines[i]
		text := strings.TrimLeft(l.text, " \t")
		indent := len(l.text) - len(text)
		if !python && strings.HasPrefix(text, "- ") {
			indent++ // YAML lets a list start in the column of its key
		}
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		block := open[len(open)-1].block
		lines[i].key = l.key.after(^block)
		if !python || opensPythonBlock(text) {
			block = l.key
		}
		open = append(open, level{indent, block})
	}
	return lines
}

// opensPythonBlock is false of a statement that only goes on in the next line.
func opensPythonBlock(text string) bool {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	switch text[:end] {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async", "match", "case":
		return true
	}
	return false
}
