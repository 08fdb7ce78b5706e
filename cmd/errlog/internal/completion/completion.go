// Package completion writes shells' completion scripts from the command line's model.
package completion

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// command is a place on the command line, such as "errlog work add".
type command struct {
	path  string
	words []word // subcommands, and the choices of an argument
	flags []word
}

// word is something that can be typed there.
type word struct {
	name, help string
	takesValue bool
	choices    []string
}

func flatten(node *kong.Node, path string) []command {
	c := command{path: path}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		c.flags = append(c.flags, word{"--" + flag.Name, flag.Help, !flag.IsBool() && !flag.IsCounter(), choices(flag.Value)})
	}
	for _, argument := range node.Positional {
		for _, choice := range choices(argument) {
			c.words = append(c.words, word{name: choice, help: argument.Help})
		}
	}
	var below []command
	for _, child := range node.Children {
		if !child.Hidden {
			c.words = append(c.words, word{name: child.Name, help: child.Help})
			below = append(below, flatten(child, path+" "+child.Name)...)
		}
	}
	return append([]command{c}, below...)
}

func choices(v *kong.Value) []string {
	return slices.DeleteFunc(v.EnumSlice(), func(choice string) bool { return choice == "" })
}

// Script returns the script for bash, zsh or fish.
func Script(shell string, model *kong.Application) string {
	commands := flatten(model.Node, model.Name)
	switch shell {
	case "zsh":
		return zsh(commands)
	case "fish":
		return fish(commands)
	}
	return bash(commands)
}

// join formats each element and puts sep between them.
func join[T any](list []T, sep string, format func(T) string) string {
	parts := make([]string, len(list))
	for i, element := range list {
		parts[i] = format(element)
	}
	return strings.Join(parts, sep)
}
