package main

import (
	"slices"
	"strings"
)

// spelling is one of agent-error-log's flags, as the command that it stands for.
type spelling struct {
	flag    string
	command string
	value   string   // what goes before the flag's value, if it takes one
	options []string // the flags that it uses; that tool ignores the others
}

// spellings are in order of precedence: given several of these flags, that tool obeys the first.
var spellings = []spelling{
	{flag: "--version", command: "version"},
	{flag: "--init", command: "init", options: []string{"--target", "--no-tests"}},
	{flag: "--has-entry", command: "has-entry", value: "--"},
	{flag: "--add", command: "add", options: []string{"--stdin"}},
	{flag: "--archive-days", command: "archive", value: "--days", options: []string{"--apply"}},
	{flag: "--lessons", command: "lessons", options: []string{"--apply", "--rules"}},
	{flag: "--check-commit", command: "check-commit", value: "--"},
	{command: "lint"},
}

// respell turns a command line of agent-error-log's into errlog's, and leaves any other alone.
func respell(args []string) []string {
	given := map[string][]string{} // that tool's flags, with their values
	var others []string
	named := false
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		known, takesValue := oldFlag(flag)
		switch {
		case flag == "--log" && !joined:
			others = append(others, args[i:min(i+2, len(args))]...)
			i++
		case !known && !named && !strings.HasPrefix(flag, "-"):
			return args // a command's name
		case !known:
			others = append(others, args[i])
		case joined:
			given[flag] = []string{value}
		case takesValue && i+1 < len(args):
			i++
			given[flag] = []string{args[i]}
		default:
			given[flag] = nil
		}
		named = named || slices.ContainsFunc(spellings, func(s spelling) bool { return s.flag == flag })
	}
	if len(given) == 0 {
		return args
	}
	s := spellings[slices.IndexFunc(spellings, func(s spelling) bool {
		_, ok := given[s.flag]
		return ok || s.flag == ""
	})]
	out := append([]string{s.command}, others...)
	for _, option := range s.options {
		if value, ok := given[option]; ok {
			out = append(append(out, option), value...)
		}
	}
	if s.value != "" {
		out = append(append(out, s.value), given[s.flag]...)
	}
	return out
}

func oldFlag(flag string) (known, takesValue bool) {
	for _, s := range spellings {
		if s.flag != "" && s.flag == flag {
			return true, s.value != ""
		}
		if slices.Contains(s.options, flag) {
			return true, flag == "--target" || flag == "--rules"
		}
	}
	return false, false
}
