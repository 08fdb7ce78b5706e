package signature

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// frame reports whether a line only says where an error happened, and notes
// the function that it names.
func (r *reading) frame(i int) bool {
	s, next := strings.TrimSpace(r.raw[i]), r.at(i+1)
	between := func(left, right string) string {
		_, rest, _ := strings.Cut(s, left)
		name, _, _ := strings.Cut(rest, right)
		return name
	}
	first, _, _ := strings.Cut(s, " ")
	under, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	switch {
	case strings.HasPrefix(s, `File "`) && strings.Contains(s, `", line `) && !strings.Contains(between(", in ", "\n"), " "): // Python, outermost first
		if name := site(between(", in ", " "), s); name != "" {
			r.sites = slices.Insert(r.sites[:min(len(r.sites), maxSites)], 0, name)
			r.siteSource = []int{i}
		}
	case isLocation(strings.TrimSuffix(first, ":")) && s == first+" in "+between(" in ", " "): // pytest
	case isLocation(strings.TrimSuffix(first, ":")) && isClass(strings.TrimPrefix(s, first+" ")) && strings.Count(s, " ") == 1: // its last frame
	case (first == "#" || first == "❯" || first == "from") && strings.Contains(s, ":in "), first == "❯": // Ruby, Vitest
	case first == "at" && (strings.HasSuffix(strings.TrimSuffix(s, " {"), ")") || isLocation(s[2:])): // JavaScript, Java
		if call, _, named := strings.Cut(s, "("); named {
			words := strings.Fields(call)
			r.addSite(site(words[len(words)-1], s), i)
		}
	case strings.HasSuffix(s, ")") && strings.Contains(under, ".go:") && isLocation(under): // Go
		r.addSite(site(s[:max(0, strings.LastIndex(s, "("))], s), i, i+1)
	case strings.HasPrefix(s, "thread '") && strings.Contains(s, "panicked at") && strings.HasSuffix(s, ":"): // Rust
		r.addSite(site(between("'", "'"), ""), i)
	case len(first) > 1 && strings.TrimLeft(first, "0123456789") == ":" && strings.Contains(s, "::") && under == "at": // its backtrace
		r.addSite(site(s, next), i, i+1)
	case strings.Contains(strings.ToLower(s), ": in function ") && strings.HasSuffix(s, ":"): // gcc, ld
		r.addSite(site(strings.Trim(between(" function ", "("), "‘’'`:"), ""), i)
	default:
		return isLocation(first) && (first == s || strings.HasPrefix(s[len(first):], " +0x")) ||
			first == "goroutine" && strings.HasSuffix(s, "]:")
	}
	return true
}

const maxSites = 200

// addSite notes a function, and the numbers of the lines that name it.
func (r *reading) addSite(name string, source ...int) {
	if name == "" || len(r.sites) >= maxSites {
		return
	}
	if len(r.sites) == 0 {
		r.siteSource = source
	}
	r.sites = append(r.sites, name)
}

// site returns a function's own name, unless it is a library's or says nothing.
func site(function, frame string) string {
	for _, library := range []string{"site-packages", "/lib/python", "<frozen", "node:", "node_modules", "<anonymous>", "/rustc/", ".cargo"} {
		if strings.Contains(frame, library) {
			return ""
		}
	}
	if hasAnyPrefix(function, "runtime.", "testing.", "java.", "jdk.", "sun.", "org.junit.", "org.gradle.", "org.apache.", "org.springframework.") {
		return ""
	}
	name := strings.ToLower(lastPart(function))
	if text.Among(name, "main panic <module> <lambda> <listcomp> <genexpr> func1 {{closure}} require") || isStock(name) { // Jest gives its matcher as a frame
		return ""
	}
	return name
}

func lastPart(identifier string) string { return identifier[strings.LastIndexAny(identifier, ".:")+1:] }
