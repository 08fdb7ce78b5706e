package completion

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// Each script walks the words typed so far to find its place, which it calls
// at. Where it has nothing to offer, the shell completes file names.

func bash(commands []command) string {
	return fmt.Sprintf(`# bash completion for errlog
_errlog() {
  local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD-1]} at=errlog word offers flags
  [[ $prev == = ]] && prev=${COMP_WORDS[COMP_CWORD-2]} # bash splits --flag=value in three
  [[ $cur == = ]] && cur=
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$at $word" in %s) at="$at $word" ;; esac
  done
%s  [[ $cur == -* ]] && offers=$flags
  COMPREPLY=($(compgen -W "$offers" -- "$cur"))
}
complete -o default -F _errlog errlog
`, paths(commands, "|"), cases(commands, func(words []word) string {
		return text.ShellQuote(join(words, " ", func(w word) string { return w.name }))
	}))
}

func zsh(commands []command) string {
	return fmt.Sprintf(`#compdef errlog
_errlog() {
  local prev=$words[CURRENT-1] at=errlog word
  local cur=$words[CURRENT]
  local -a offers flags
  [[ $cur == --*=* ]] && prev=${cur%%%%=*} cur= && compset -P 1 '*='
  for word in "${(@)words[2,CURRENT-1]}"; do
    case "$at $word" in %s) at="$at $word" ;; esac
  done
%s  [[ $cur == -* ]] && offers=($flags)
  _describe errlog offers || _files
}
if [[ $funcstack[1] == _errlog ]]; then _errlog "$@"; else compdef _errlog errlog; fi
`, paths(commands, "|"), cases(commands, func(words []word) string {
		return "(" + join(words, " ", func(w word) string { return text.ShellQuote(strings.TrimSuffix(w.name+":"+w.help, ":")) }) + ")"
	}))
}

// cases sets offers and flags for the place, then offers for a flag's value.
func cases(commands []command, list func([]word) string) string {
	var places, values strings.Builder
	for _, c := range commands {
		fmt.Fprintf(&places, "    '%s') offers=%s flags=%s ;;\n", c.path, list(c.words), list(c.flags))
		for _, flag := range c.flags {
			if !flag.takesValue {
				continue
			}
			var choices []word
			for _, choice := range flag.choices {
				choices = append(choices, word{name: choice})
			}
			fmt.Fprintf(&values, "    '%s %s') offers=%s ;;\n", c.path, flag.name, list(choices))
		}
	}
	return "  case $at in\n" + places.String() + "  esac\n  case \"$at $prev\" in\n" + values.String() + "  esac\n"
}

func fish(commands []command) string {
	var out strings.Builder
	fmt.Fprintf(&out, `# fish completion for errlog
function __errlog_at
  set -l at errlog
  for word in (commandline -opc)[2..]
    contains -- "$at $word" %s; and set at "$at $word"
  end
  test "$at" = "errlog$argv[1]"
end
`, paths(commands, " "))
	quote := func(s string) string { return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'" }
	for _, c := range commands {
		start := fmt.Sprintf(`complete -c errlog -n '__errlog_at "%s"'`, strings.TrimPrefix(c.path, "errlog"))
		for _, w := range c.words {
			fmt.Fprintf(&out, "%s -f -a %s -d %s\n", start, w.name, quote(w.help))
		}
		for _, flag := range c.flags {
			value := ""
			if len(flag.choices) > 0 {
				value = " -x -a " + quote(strings.Join(flag.choices, " "))
			} else if flag.takesValue {
				value = " -r"
			}
			fmt.Fprintf(&out, "%s -l %s%s -d %s\n", start, strings.TrimPrefix(flag.name, "--"), value, quote(flag.help))
		}
	}
	return out.String()
}

func paths(commands []command, sep string) string {
	return join(commands[1:], sep, func(c command) string { return "'" + c.path + "'" })
}
