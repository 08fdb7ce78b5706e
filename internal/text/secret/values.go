package secret

import "strings"

const (
	// longestQuote bounds the search for a closing quote.
	longestQuote = 2048
	// judged is how much of a bare value is looked at. Values may overlap, as in
	// a=b=c, so reading each to its end would read the same bytes many times.
	judged = 64
)

// value is what was given to a name, at text[start:start+len(value.text)].
type value struct {
	text    string
	start   int
	cut     bool // it goes on after text
	quoted  bool
	literal bool // it cannot be a variable or a word of prose
	setting bool // it is given as to a program, where even a plain word is meant
	prose   bool // it may be the next word of a sentence
}

func (v value) end() int { return v.start + len(v.text) }

// wholeEnd returns where the value ends in the text that it came from.
func (v value) wholeEnd(text string) int {
	if !v.cut {
		return v.end()
	}
	rest := text[v.start:]
	return v.start + len(unpunctuated(rest[:bareEnd(rest, len(rest))]))
}

// valueAt reads the quoted string or the bare word at or after i.
func valueAt(text string, i int) value {
	i = blank.end(text, i)
	rest := text[i:min(len(text), i+longestQuote)]
	open := 0
	if strings.HasPrefix(rest, `\"`) { // JSON inside JSON
		open = 2
	} else if quote.at(rest, 0) {
		open = 1
	}
	if open > 0 {
		inner, _, closed := strings.Cut(rest[open:], rest[:open])
		if closed && !strings.Contains(inner, "\n") {
			return value{text: inner, start: i + open, quoted: true, literal: true}
		}
	}
	rest = rest[open:]
	end := bareEnd(rest, judged)
	return value{text: unpunctuated(rest[:end]), start: i + open, cut: end == judged}
}

func bareEnd(text string, most int) (end int) {
	for end < min(len(text), most) && !stop.has(text[end]) && !nextParameter(text, end) {
		end++
	}
	return end
}

// unpunctuated drops what closes the sentence around a value. An ellipsis is part of it.
func unpunctuated(text string) string {
	if strings.HasSuffix(text, "...") {
		return text
	}
	return strings.TrimRight(text, ".:)]}>")
}

// nextParameter reports whether a query string's &name= starts at i.
func nextParameter(text string, i int) bool {
	return text[i] == '&' && strings.HasPrefix(text[word.end(text, i+1):], "=")
}

// isPlaceholder reports whether text is a variable, a mask or a placeholder, and so no secret itself.
func isPlaceholder(text string) bool {
	if text == "" || strings.IndexByte("<[{(*", text[0]) >= 0 || text[0] == '!' && lower.all(text[1:]) { // a tag in YAML
		return true
	}
	if !(word | base64x).all(text) && containsAny(text, "${", "$(", "$env:", "{{", "#{", "***", "...", "…", "•") {
		return true
	}
	if name := strings.Trim(text, "$%"); name != text && word.all(name) && (!lower.in(name) || !digit.in(name) || joiner.in(name)) {
		return true
	}
	small := strings.ToLower(text)
	switch small {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "no", "str", "string":
		return true
	}
	return containsAny(small, "redacted", "xxxxx")
}

// code reports whether a bare value is an expression, such as os.environ["X"] or cfg.db2.password.
func code(text string) bool {
	text = strings.TrimLeft(text, "&*@!$")
	end := dotted.end(text, 0)
	if end == 0 || !(letter | joiner).has(text[0]) {
		return false
	}
	rest := text[end:]
	if rest == "" {
		return dot.in(text) && letter.at(text, strings.LastIndexByte(text, '.')+1) && !random(text)
	}
	return strings.IndexByte("([{<", rest[0]) >= 0 || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::")
}

// location reports whether text is a path or an address, which says where a secret is kept.
func location(text string) bool {
	return containsAny(text, "://", `:\`, "./", "~/") || strings.HasPrefix(text, "arn:") ||
		strings.Contains(text, "/") && phrase(text) && !random(text)
}

// sample reports whether text is what people type in examples.
func sample(text string) bool {
	small := strings.ToLower(text)
	if containsAny(small, "your", "changeme", "changeit", "change_me", "change-me", "placeholder", "dummy") {
		return true
	}
	if !digit.in(small) && containsAny(small, "password", "secret", "example") {
		return true
	}
	switch strings.TrimPrefix(strings.Trim(small, "0123456789_-"), "my") {
	case "password", "passwd", "pass", "pwd", "pw", "secret", "token", "test", "example", "foo", "bar", "abc", "tiger":
		return true
	}
	return false
}

// isPassword judges a value that was given as a password.
func (s *scanner) isPassword(v value) bool {
	t := v.text
	if isPlaceholder(t) || !v.quoted && code(t) {
		return false
	}
	if s.eager && (v.literal || !word.all(t) || digit.in(t) || s.endsLine(v.end())) {
		return true
	}
	switch {
	case len(t) < 6 || blank.in(t) || sample(t) || location(t):
		return false
	case v.setting && !remark(t):
		return true
	case !letter.in(t) || strings.ContainsFunc(t, notASCII):
		return false
	case !v.literal && (technical(t) || containsAny(t, "Password", "password") && word.all(t)):
		return false
	case v.prose && (!lower.in(t) || strings.ContainsAny(t, ".:") || !mixedCase(t) && s.wordFollows(v.end())):
		return false // an error's code, a time, an address, a version, or a word of the message
	}
	if word.all(t) && joiner.in(t) && phrase(t) && !random(t) {
		// A name, such as db_password2 or ERR_28P01, unless nothing else could be meant.
		return v.literal && digit.in(t) && !allCapitals(t) && !containsAny(t, "pass", "secret")
	}
	return digit.in(t) || strings.ContainsAny(strings.TrimRight(t, "!"), "!@#$%^&") || v.literal && len(t) >= 14 && lower.all(t)
}

func notASCII(r rune) bool { return r > '~' }

// remark reports whether a setting's value says something of the password, or is one that everybody knows.
func remark(text string) bool {
	if allCapitals(text) && letter.in(text) || strings.Contains(text, "_") || strings.ContainsAny(text[:1], "/.$%") {
		return true // a name or a path
	}
	small := strings.ToLower(text)
	switch small {
	case "hidden", "always", "something", "anything", "nothing", "whatever", "default", "optional", "invalid", "incorrect",
		"unknown", "plaintext", "postgres", "mariadb", "minioadmin", "elastic", "rabbitmq", "grafana", "docker":
		return true
	}
	return containsAny(small, "pass", "secret", "test", "admin", "value", "-here") || endsWith(small, "ed", "ing")
}

// technical reports whether a word with a digit is a term that follows "password:" in prose.
func technical(text string) bool {
	name := strings.ToLower(text)
	for _, term := range [...]string{"argon2", "bcrypt", "pbkdf2", "sha1", "sha2", "sha5", "base64", "utf8", "latin1", "oauth2", "varchar"} {
		if strings.HasPrefix(name, term) {
			return true
		}
	}
	return digit.has(text[0]) && lower.all(strings.TrimPrefix(text[digit.end(text, 0):], "-")) // 72bytes
}

// isKey judges a value that was given as a key or a token. A doubtful name
// needs a value that could be no hash, commit id or UUID.
func (s *scanner) isKey(v value, doubtful bool) bool {
	t := v.text
	if isPlaceholder(t) || !v.quoted && code(t) {
		return false
	}
	if s.eager && (v.literal && !doubtful || len(t) >= 8 && (digit.in(t) || v.quoted && !blank.in(t))) {
		return true
	}
	switch {
	case len(t) < 16 || blank.in(t) || sample(t) || location(t) || strings.HasPrefix(t, "pk_"): // Stripe's public key
		return false
	case !(dotted | base64x).all(strings.ReplaceAll(t, "%", "")):
		return v.literal && !doubtful && len(t) >= 32 && digit.in(t) && !phrase(t) // with punctuation, as Django's
	case !v.literal && word.all(t) && containsAny(t, "Key", "Token", "Secret", "_key", "_token", "_secret", "OAuth"):
		return false // a variable, such as rsa2048PrivateKey
	case mixedCase(t):
		return random(t) && !wordy(t)
	}
	// Sixteen hex digits are a key's id, and short words joined up are a name.
	return !doubtful && len(t) >= 20 && digit.in(t) && !phrase(t) && (random(t) || alnum.all(t))
}

func (s *scanner) endsLine(i int) bool {
	i = blank.end(s.text, i)
	return i == len(s.text) || strings.IndexByte("\r\n\\#", s.text[i]) >= 0
}

func (s *scanner) wordFollows(i int) bool { return alnum.at(s.text, blank.end(s.text, i)) }
