package undo

import (
	"path"
	"strings"
)

// syntax is how a language writes comments.
type syntax struct {
	hash, slashes, dashes bool // to the end of the line
	stars, markup         bool // /* */ and <!-- -->
	docstrings            bool
	program               bool // a language for programs or pages, and not for data
}

func syntaxOf(name string) syntax {
	switch strings.ToLower(path.Ext(name)) {
	case ".go", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".m", ".mm", ".cs", ".java", ".kt", ".kts", ".scala", ".swift",
		".groovy", ".gradle", ".rs", ".zig", ".dart", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".css", ".scss", ".less", ".proto":
		return syntax{slashes: true, stars: true, program: true}
	case ".php", ".tf":
		return syntax{hash: true, slashes: true, stars: true, program: true}
	case ".py", ".pyi":
		return syntax{hash: true, docstrings: true, program: true}
	case ".rb", ".sh", ".bash", ".zsh", ".pl", ".r", ".ex", ".exs":
		return syntax{hash: true, program: true}
	case ".yml", ".yaml", ".toml", ".cfg", ".txt":
		return syntax{hash: true}
	case ".sql":
		return syntax{dashes: true, stars: true, program: true}
	case ".lua", ".hs", ".elm":
		return syntax{dashes: true, program: true}
	case ".html", ".xml", ".svg", ".vue", ".svelte":
		return syntax{slashes: true, stars: true, markup: true, program: true}
	}
	return syntax{hash: true, slashes: true}
}

// stripper strips a file's lines of their comments, and of white space outside strings.
// It is no lexer: where it cannot be sure of a comment, it keeps the text.
type stripper struct {
	syntax
	src        string
	at         int  // where the next line starts
	commentEnd int  // where the last comment of several lines ends
	opensBlock bool // whether a docstring could come next
	spaced     bool // whether to keep the white space outside strings too
	out        []byte
}

func newStripper(name, src string) *stripper {
	return &stripper{syntax: syntaxOf(name), src: src, opensBlock: true, out: make([]byte, 0, min(len(src), 256))}
}

// next strips the file's next line. It gives nothing for lone punctuation.
func (r *stripper) next(line string) []byte {
	start, out := r.at, r.out[:0]
	r.at += len(line)
	var quote byte
	lastQuote := 0 // past it a quote is an apostrophe, or opens a string of several lines
	afterSpace, hasWord := true, false
	for i := max(0, r.commentEnd-start); i < len(line); i++ {
		b := line[i]
		if b <= ' ' {
			if r.spaced {
				out = append(out, ' ')
			} else if quote != 0 && i < lastQuote {
				out = append(out, b)
			}
			afterSpace = true
			continue
		}
		if isWordByte(b) {
			hasWord = true
		} else if quote == 0 && afterSpace {
			if n := r.comment(line[i:], start+i, len(out) == 0); n > 0 {
				r.commentEnd = start + i + n
				i += n - 1
				continue
			}
		}
		if quote == 0 && (b == '"' || b == '\'' || b == '`') {
			quote, lastQuote = b, strings.LastIndexByte(line, b)
		} else if quote == b && line[i-1] != '\\' {
			quote = 0
		}
		out, afterSpace = append(out, b), b == ';' && r.slashes
	}
	if len(out) > 0 {
		r.opensBlock = out[len(out)-1] == ':'
	}
	if !hasWord {
		return nil
	}
	return out
}

// comment gives the length of the comment that starts the rest of a line, at an offset in the file.
func (r *stripper) comment(rest string, at int, first bool) int {
	starts := func(s string) bool { return strings.HasPrefix(rest, s) }
	var opener, closer string
	switch {
	case r.hash && starts("#") && !starts("#[") && !starts("#!"), r.slashes && starts("//") && !starts("//go:"), r.dashes && starts("--"):
		return len(rest)
	case r.stars && starts("/*"):
		opener, closer = "/*", "*/"
	case r.markup && starts("<!--"):
		opener, closer = "<!--", "-->"
	case r.docstrings && first && r.opensBlock && (starts(`"""`) || starts("'''")):
		opener, closer, r.opensBlock = rest[:3], rest[:3], false
	default:
		return 0
	}
	// After other text, this may be a glob in a long string, so it must close on its line.
	if first {
		rest = r.src[at:]
	}
	if end := strings.Index(rest[len(opener):], closer); end >= 0 {
		return len(opener) + end + len(closer)
	}
	if first {
		r.stars, r.markup, r.docstrings = false, false, false // or each such line would search to the end
	}
	return 0
}
