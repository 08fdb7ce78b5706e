package templates

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// ShimMark is in every hook file that errlog writes, and in no other.
const ShimMark = `# Written by "errlog init"`

// EarlierSuffix ends the name of a hook that a shim has taken the place of.
const EarlierSuffix = ".before-errlog"

// Hook describes a git hook to the scripts that call errlog for it.
type Hook struct {
	Name     string // git's name for it
	Command  string // errlog's
	Stdin    bool   // git feeds it refs
	Optional bool   // it passes when errlog is missing
}

// Shim is a hook file that hands over to errlog.
type Shim struct {
	Hook
	// Path is where errlog is when it is not on PATH. Left empty, as it must be
	// in a tracked file, the shim asks git's configuration.
	Path string
	// Chain runs the earlier hook first; ByName runs it under its first name.
	Chain, ByName bool
	// Yield stands back once pre-commit runs errlog itself.
	Yield bool
}

// Two readers cannot share a pipe, so the refs are read once and replayed.
const (
	saveRefs   = "errlog_refs=$(cat)\n"
	replayRefs = "[ -z \"$errlog_refs\" ] || exec <<ERRLOG_REFS\n$errlog_refs\nERRLOG_REFS\n"
	feedRefs   = `printf '%s' "${errlog_refs:+$errlog_refs` + "\n" + `}" | `
)

func (s Shim) String() string {
	fallback := "$(git config errlog.path)"
	if s.Path != "" {
		fallback = text.ShellQuote(s.Path)
	}
	before := ""
	if s.Chain {
		before = s.chain()
	}
	if s.Yield {
		before += fill("yield.sh")
	}
	script := fill("shim.sh", "@COMMAND@", s.Command, "@BEFORE@", before, "@FALLBACK@", fallback, "@MISSING@", s.missing(0))
	return script + checksumLine(script)
}

// ShimEdited reports whether someone has changed a shim since it was written.
func ShimEdited(shim string) bool {
	shim = strings.ReplaceAll(shim, "\r\n", "\n")
	n := len(shim) - len(checksumLine(""))
	return n < 0 || shim[n:] != checksumLine(shim[:n])
}

func checksumLine(script string) string {
	return fmt.Sprintf("# checksum %08x\n", crc32.ChecksumIEEE([]byte(script)))
}

func (s Shim) chain() string {
	var save, feed, replay string
	if s.Stdin {
		save, feed, replay = saveRefs, feedRefs, replayRefs
	}
	run := "  " + feed + `"$earlier" "$@" || exit`
	if s.ByName {
		run = part(0, "chain-by-name.sh", "@HOOK@", s.Name, "@FEED@", feed)
	}
	return save + fill("chain.sh", "@HOOK@", s.Name, "@RUN@", run) + replay
}

func (h Hook) missing(indent int) string {
	if h.Optional {
		return Indent(":", indent)
	}
	return part(indent, "missing.sh", "@HOOK@", h.Name)
}

// Call is a script that runs the hook with the given shell words, for a hook
// manager's configuration.
func (h Hook) Call(args string) string { return call(h.Command+" "+args, h.missing(2)) }

// Inline is Call for the top of someone else's script, which goes on with the
// same arguments and input unless errlog refuses.
func (h Hook) Inline() string {
	if !h.Stdin {
		return h.Call(`"$@" || exit`)
	}
	return saveRefs + replayRefs + h.Call(`"$@" || exit`) + replayRefs
}

// OneLine is a call of the hook, with the script's own arguments, on one line. A refusal ends the script.
func (h Hook) OneLine() string {
	return strings.Join(strings.Fields(oneLine(h.Call(`"$@" || exit`))), " ")
}

// MergeDriver is the command for git's configuration. Without errlog it merges
// as text, since a driver that does nothing would keep our side alone.
func MergeDriver() string {
	return oneLine(call("merge -- %O %A %B %P", "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"))
}

// GitWrapper is a shell function that puts the guard in front of git.
func GitWrapper() string { return fill("wrapper.sh") }

func call(args, otherwise string) string {
	return fill("call.sh", "@ARGS@", args, "@OTHERWISE@", otherwise)
}

func oneLine(script string) string {
	return strings.NewReplacer("then\n  ", "then ", "else\n", "else ", "\n", "; ").Replace(strings.TrimSpace(script))
}
