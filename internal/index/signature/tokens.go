package signature

import (
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/text"
)

// token is a word of a message that stays the same from one run to the next.
type token struct {
	text    string // lower case
	sep     rune   // the punctuation that starts a clause here, or 0
	name    bool   // quoted alone, a file, or spelled as only an identifier is
	code    bool   // spelled as a function or a variable
	class   bool   // names a kind of error: KeyError, E0308
	rooted  bool   // the end of a path that starts at a root or a dot
	number  bool   // a status or a version
	capital bool   // starts with a capital letter
	aside   bool   // in a pasted output, not part of the first message
}

const (
	extensions = ".go .py .js .ts .tsx .jsx .mjs .rs .c .h .cpp .java .rb .sh .json .yaml .yml .toml .txt .csv .md .sql .db " +
		".cjs .vue .php .cs .kt .html .css .xml .lock .log .env .gradle .so .o"

	opening = "'\"`‘“"
	breaks  = opening + "’”()[]{}<>,;=|!?*&…"
)

// tokenize drops what varies: folders, line numbers, addresses, times, counts
// and generated names.
func tokenize(line string) []token {
	var tokens []token
	var sep, before rune
	placeAt := -1 // how many tokens there were when a place was last dropped
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		if isBreak(r) {
			// A colon that led only to something dropped, as in {a: 1}, ends with its bracket.
			if (sep == 0 && strings.ContainsRune("([{]),;", r) || sep == ':' && strings.ContainsRune(")]}", r)) && !strings.HasPrefix(line, "()") && before != '(' {
				sep = r
			}
			before, line = r, line[size:]
			if unicode.IsSpace(r) {
				before = ' '
			}
			if (r == '\'' || r == '’') && len(tokens) > 0 && isContraction(line) {
				line = line[1:]
			}
			continue
		}
		end := strings.IndexFunc(line, func(r rune) bool { return isBreak(r) || standsAlone(r) })
		if end < 0 {
			end = len(line)
		} else if end == 0 {
			end = size
		}
		word, rest := strings.TrimRight(line[:end], ".:"), line[end:]
		millis := before == ',' && len(word) == 3 && strings.Trim(word, "0123456789") == "" // 10:11:12,404 ERROR
		if placeAt != len(tokens) && isPlace(word, rest, tokens) {
			placeAt = len(tokens)
		} else if t, ok := classify(word, line[len(word):], tokens); ok && !millis && rest != "…" { // a word that was cut short
			t.sep, sep = sep, 0
			t.capital = unicode.IsUpper(rune(word[0]))
			t.name = t.name || !t.class && strings.ContainsRune(opening, before) && !strings.HasPrefix(rest, " ")
			tokens = append(tokens, t)
		}
		if tail := line[len(word):end]; tail != "" && (sep == 0 || tail[0] == ':') {
			sep = rune(tail[0])
		}
		before, line = 0, rest
	}
	return tokens
}

func isBreak(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(breaks, r) }

// standsAlone reports whether a character is of a script that has no spaces, where each is taken for a word.
func standsAlone(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// isContraction reports whether the text after an apostrophe is the end of "can't" or "it's".
func isContraction(after string) bool {
	return strings.HasPrefix(after, "t ") || strings.HasPrefix(after, "s ")
}

// classify makes a token of a word, unless it is one that varies between runs.
func classify(word, after string, earlier []token) (token, bool) {
	if isLocation(word) || isPlaced(word, after) {
		return token{}, false
	}
	if strings.ContainsAny(strings.TrimRight(word, `/\`), `/\`) {
		return pathName(word)
	}
	word = strings.TrimLeft(word, ".:-+#@^~")
	if name, line, ok := strings.Cut(word, ":"); ok && line != "" && strings.Trim(line, "0123456789") == "" && isShell(word) {
		word = name // zsh:1
	}
	if strings.IndexFunc(word, unicode.IsLetter) < 0 {
		return token{text: word, number: true}, isStatus(word, after, earlier)
	}
	if text.Among(word, "REDACTED bytes KiB MiB GiB KB MB GB ms") {
		return token{}, false
	}
	if isDigit(word[0]) || isGenerated(word) || strings.HasPrefix(word, "localhost:") || strings.Contains(word, "+0x") {
		return token{}, false
	}
	if isClass(word) { // people leave out the module
		return token{text: strings.ToLower(lastPart(word)), class: true}, true
	}
	lower := strings.ToLower(word)
	mixed := word[1:] != lower[min(1, len(lower)):] && word != strings.ToUpper(word)
	t := token{text: lower}
	t.code = mixed || word == lower && strings.Contains(word, "_") || strings.HasPrefix(after, "()")
	t.name = t.code || strings.ContainsAny(word, "_.:0123456789")
	if text.Among(path.Ext(lower), extensions) {
		return fileName(word)
	}
	return t, true
}

// isPlace reports whether a word only says where the error was met, going by the words before it.
func isPlace(word, after string, earlier []token) bool {
	before := " " + join(earlier[max(0, len(earlier)-2):])
	for _, lead := range []string{" imported by ", " required by ", " imported from ", " on endpoint ", " container name ", " by container "} {
		if before == lead {
			return true
		}
	}
	absolute := strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~/") || len(word) > 2 && word[1] == ':'
	if absolute && len(earlier) > 2 && text.Among(lastOf(earlier).text, "in at") {
		return true
	}
	isFile := strings.ContainsAny(word, `/\`) || text.Among(path.Ext(word), extensions)
	return isFile && len(earlier) > 2 && strings.HasSuffix(before, " from ") || strings.HasPrefix(after, " on line ")
}

// pathName reads a word with a slash. A name such as extensions/v1beta1 or
// @vue/core is kept whole, and a file of an npm package is known by the package.
func pathName(word string) (token, bool) {
	word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), "/")
	if at := strings.LastIndex(word, "node_modules/"); at >= 0 {
		name, _, _ := strings.Cut(word[at+len("node_modules/"):], "/")
		return fileName(name)
	}
	if text.Among(path.Base(word), "index.js index.ts __init__.py mod.rs") && path.Dir(word) != "." {
		return fileName(path.Base(path.Dir(word)))
	}
	rooted := strings.ContainsAny(word[:1], "/.~") || strings.Contains(word, ":")
	if rooted || strings.Count(word, "/") > 1 || text.Among(path.Ext(word), extensions) || isDigit(word[0]) || isGenerated(word) {
		t, ok := fileName(path.Base(word))
		t.rooted = rooted
		return t, ok
	}
	return token{text: strings.ToLower(word), name: true}, true
}

// isErrorCode reports whether a lower-case word is a code such as ERR_PNPM_OUTDATED_LOCKFILE.
func isErrorCode(word string) bool { return strings.HasPrefix(word, "err_") && word != "err_assertion" }

// fileName keeps the last part of a path, less its digits: a missing
// config.yaml is the same error in any folder, and a missing key.pem is not.
func fileName(base string) (token, bool) {
	if strings.HasPrefix(strings.TrimPrefix(base, "."), "tmp") || isGenerated(base) {
		return token{}, false
	}
	base = strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.TrimLeft(base, "."))
	return token{text: base, name: true}, strings.IndexFunc(base, unicode.IsLetter) >= 0
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// isLocation reports whether a word is a file with a line number.
func isLocation(word string) bool {
	file := strings.TrimRight(word, "0123456789:")
	return strings.Contains(word[len(file):], ":") && isDigit(word[len(word)-1]) &&
		strings.ContainsAny(file, `./\`) && !strings.HasPrefix(word, "http")
}

// isPlaced knows the other ways to follow a file with a place in it: the
// linker's a.c:(.text), the shell's "a.sh: line 3" and tsc's a.ts(4,9).
func isPlaced(word, after string) bool {
	return strings.HasPrefix(after, ":(") || strings.HasPrefix(after, ": line ") && strings.ContainsAny(word, "./") ||
		len(after) > 1 && after[0] == '(' && isDigit(after[1]) && text.Among(path.Ext(word), extensions)
}

// isGenerated knows hashes and UUIDs by a long run of hexadecimal digits.
func isGenerated(word string) bool {
	run, digits := 0, 0
	for i := range len(word) {
		switch c := word[i] | 0x20; {
		case isDigit(word[i]):
			run, digits = run+1, digits+1
		case 'a' <= c && c <= 'f':
			run++
		default:
			run, digits = 0, 0
		}
		if run >= 7 && digits >= 2 {
			return true
		}
	}
	return false
}

func isClass(word string) bool {
	if rest := word[min(1, len(word)):]; strings.HasSuffix(rest, "Error") || strings.HasSuffix(rest, "Exception") {
		return true
	}
	code := strings.TrimRight(word, "0123456789")
	return len(word)-len(code) >= 4 && (code == "E" || code == "TS" || code == "CS")
}

// isStatus reports whether a number is a code that tells errors apart, and
// not a count or a position.
func isStatus(word, after string, earlier []token) bool {
	n, err := strconv.Atoi(word)
	if err != nil {
		return false
	}
	previous := ""
	if len(earlier) > 0 {
		previous = earlier[len(earlier)-1].text
	}
	if text.Among(previous, "status code errno http version") {
		return true
	}
	titled := len(after) > 1 && after[0] == ' ' && 'A' <= after[1] && after[1] <= 'Z'
	return 400 <= n && n < 600 && (titled || text.Among(previous, "got returned with error"))
}
