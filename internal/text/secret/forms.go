package secret

import "strings"

// This file holds the ways in which a secret with no shape of its own is written down.

func (s *scanner) colon(at int) int {
	rest := s.text[at+1:]
	switch {
	case strings.HasPrefix(rest, "//"):
		return s.address(at + len("://"))
	case strings.HasPrefix(rest, ":"):
		return at + len("::")
	case strings.HasPrefix(rest, "AA"):
		return s.telegram(at)
	}
	return s.assignment(at)
}

// assignment reads name=value, name: value, name := value and name => value.
func (s *scanner) assignment(at int) int {
	h, name := nameBefore(s.text, at)
	if h == nothing {
		return 0
	}
	after := at + 1
	if rest := s.text[after:]; strings.HasPrefix(rest, "** ") { // the end of a label in bold
		after += len("**")
	} else if strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ">") {
		after++
	}
	v := valueAt(s.text, after)
	equals := s.text[at] == '=' && after == at+1
	switch {
	case strings.HasPrefix(s.text[at:], "==") && !v.quoted:
		return after // two variables are compared
	case !equals || !word.at(s.text, at-1):
		v.prose = !v.quoted
	case blank.at(s.text, after) && !v.quoted:
		return 0 // left empty, as in "TOKEN= make"
	default:
		// A variable of the environment, a flag, or a part of a query or a connection string.
		start := word.start(s.text, at)
		v.setting = allCapitals(name) || name[0] == '-' || start > 0 && strings.IndexByte(";?&", s.text[start-1]) >= 0
		v.literal = v.literal || v.setting || s.eager && h == password
	}
	return s.named(h, v)
}

// wideColon reads a label in Chinese or Japanese text.
func (s *scanner) wideColon(at int) int {
	h, _ := nameBefore(s.text, at)
	if endsWith(s.text[:at], "密码", "密碼", "パスワード") {
		h = password
	}
	return s.named(h, valueAt(s.text, at+len("：")))
}

func (s *scanner) named(h holds, v value) int {
	switch {
	case h == password && s.isPassword(v):
		return s.take("password", v)
	case (h == key || h == maybeKey) && s.isKey(v, h == maybeKey),
		h == vague && s.eager && len(v.text) >= 8 && word.all(v.text) && random(v.text):
		return s.take("key or token", v)
	case h == authority:
		return s.authorization(v.start)
	case h == cookie:
		return s.cookies(v.start)
	}
	return 0
}

// take records a value as a secret, to its very end.
func (s *scanner) take(kind string, v value) int { return s.add(kind, v.start, v.wholeEnd(s.text)) }

// flag reads --password value. The form with = is an assignment.
func (s *scanner) flag(at int) int {
	end := word.end(s.text, at+1)
	name := s.text[at+1 : end]
	if s.eager && (name == "-a" && strings.Contains(s.lineBefore(at), "redis-cli") ||
		strings.HasPrefix(name, "-p") && name != "-password" && containsAny(s.lineBefore(at), "mysql", "mariadb", "sshpass", " login")) {
		v := valueAt(s.text, at+len(" -p"))
		v.literal = true
		return s.named(password, v)
	}
	if !blank.at(s.text, end) {
		return 0
	}
	if name == "-u" || name == "--user" {
		if v := valueAt(s.text, end); strings.Contains(s.lineBefore(at), "curl") {
			return max(v.wholeEnd(s.text), s.userInfo("password", v.start, v.wholeEnd(s.text)))
		}
		return 0
	}
	h := classify(name)
	if h == nothing || joiner.at(s.text, blank.end(s.text, end)) {
		return 0
	}
	v := valueAt(s.text, end)
	v.literal = v.quoted || s.eager
	return s.named(h, v)
}

// lineBefore returns the nearby part of the line that leads up to i.
func (s *scanner) lineBefore(i int) string {
	near := s.text[max(0, i-200):i]
	return near[strings.LastIndexByte(near, '\n')+1:]
}

// element reads <password>value</password> from its closing tag.
func (s *scanner) element(at int) int {
	name := s.text[at+2 : word.end(s.text, at+2)]
	h := classify(name)
	if h == nothing {
		return 0
	}
	line := s.lineBefore(at)
	open := strings.LastIndex(line, "<"+name+">")
	if open < 0 {
		return 0
	}
	text := line[open+len(name)+2:]
	return s.named(h, value{text: text, start: at - len(text), quoted: true, literal: true})
}

// looseValues reads values that no colon or equals sign ties to their name: "the
// password is hunter2", ENV API_KEY 9f3a07c1, setenv("DB_PASSWORD", "swordfish").
func (s *scanner) looseValues() {
	for at := 0; at < len(s.text); at++ {
		if !blank.has(s.text[at]) && s.text[at] != ',' {
			continue
		}
		end := at + 1 + stop.index(s.text[at+1:])
		if digit.in(s.text[at:end]) || end == at+1 && quote.at(s.text, end) {
			end = max(end, s.looseValue(at+1))
		}
		at = end - 1
	}
}

func (s *scanner) looseValue(at int) int {
	h := nameNear(s.text, at)
	if h == nothing {
		return 0
	}
	v := valueAt(s.text, at)
	if h == password && len(v.text) >= 4 && !joiner.has(v.text[0]) && !location(v.text) || h != vague && len(v.text) >= 16 && random(v.text) {
		return s.named(h, v)
	}
	return 0
}

// authorization reads the header's value, with or without a scheme.
func (s *scanner) authorization(at int) int {
	end := letter.end(s.text, at)
	if blank.at(s.text, end) {
		if scheme := s.text[at:end]; strings.EqualFold(scheme, "basic") {
			// Short credentials encode to too few bytes for isKey.
			if v := valueAt(s.text, end); len(v.text) >= 8 && len(v.text)%4 == 0 && base64.all(v.text) && mixedCase(v.text[1:]) {
				return s.take("authorization header", v)
			}
		}
		at = end
	}
	return s.credential(at)
}

func (s *scanner) bearer(at int) int { return s.credential(at + len("Bearer ")) }

func (s *scanner) credential(at int) int {
	if v := valueAt(s.text, at); s.isKey(v, false) {
		return s.take("authorization header", v)
	}
	return 0
}

// cookies reads the name=value pairs of a Cookie header.
func (s *scanner) cookies(at int) int {
	for {
		end := dotted.end(s.text, at)
		if !strings.HasPrefix(s.text[end:], "=") {
			return at
		}
		v := valueAt(s.text, end+1)
		if (s.eager || containsAny(strings.ToLower(s.text[at:end]), "sess", "sid", "auth")) && s.isKey(v, false) {
			s.take("session cookie", v)
		}
		at = v.wholeEnd(s.text)
		if !strings.HasPrefix(s.text[at:], ";") {
			return at
		}
		at = blank.end(s.text, at+1)
	}
}
