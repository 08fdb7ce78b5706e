package secret

import "strings"

// This file holds the secrets that are known by their shape, where that is more than a prefix.

// azure reads a client secret, which has a digit and Q~ after its third byte.
func (s *scanner) azure(at int) int {
	start, end := at-4, at+len("Q~")
	for dotted.at(s.text, end) || strings.HasPrefix(s.text[end:], "~") {
		end++
	}
	if start >= 0 && digit.has(s.text[at-1]) && end-at > 32 && random(s.text[at:end]) {
		return s.add("Azure client secret", start, end)
	}
	return end
}

// telegram reads a bot's number, a colon and its key.
func (s *scanner) telegram(at int) int {
	start, end := digit.start(s.text, at), word.end(s.text, at+1)
	if at-start >= 8 && end-at > 33 && random(s.text[at+1:end]) {
		return s.add("Telegram bot token", start, end)
	}
	return s.assignment(at)
}

// privateKey reads a PEM or PGP block. Its first line alone is no secret, and
// error messages often quote it.
func (s *scanner) privateKey(at int) int {
	line := s.lineBefore(at)
	begin := strings.LastIndex(line, "-----BEGIN ")
	if begin < 0 || !(alnum | blank).all(line[begin+len("-----"):]) {
		return 0
	}
	start := at - len(line) + begin
	// Key material starts within a few header lines, and then runs on with
	// only indentation and line breaks, perhaps escaped, in between.
	end, reach := 0, at+200
	for i := at; i < min(reach, len(s.text)); i++ {
		if strings.HasPrefix(s.text[i:], "-----END ") {
			if end > 0 {
				end = joiner.end(s.text, (alnum|blank).end(s.text, i+len("-----")))
			}
			break
		}
		next := base64.end(s.text, i)
		if run := s.text[i:next]; len(run) >= 16 && !masked(run) && (len(run) >= 40 || random(run) || strings.Contains(run, "MII")) {
			end, reach = next, next+100
		}
		i = max(i, next-1)
	}
	if end == 0 {
		return 0
	}
	return s.add("private key", start, end)
}

// unknownTokens masks generated text of no known vendor, with all that dots join to it.
func (s *scanner) unknownTokens(start, end int) {
	for at := start; at < end; at++ {
		next := word.end(s.text, at)
		if w := s.text[at:next]; len(w) >= 24 && generated(w) {
			for strings.HasPrefix(s.text[next:], ".") && random(s.text[next+1:word.end(s.text, next+1)]) && alnum.at(s.text, next+1) {
				next = word.end(s.text, next+1)
			}
			s.add("token", at, next)
		}
		at = next
	}
}

// unknownBase64 masks generated text that + and / break into short words.
func (s *scanner) unknownBase64(start, end int) int {
	run := strings.TrimRight(s.text[start:end], "=")
	run = run[strings.LastIndexByte(run, '=')+1:]                     // less any name
	if len(run) >= 40 && generated(run) && !dot.at(s.text, start-1) { // after a dot, it is a URL's path
		s.add("token", start+strings.LastIndex(s.text[start:end], run), end)
	}
	return end
}

// generated tells a key from a name, and by its share of capitals from a hash, a UUID or a path that holds one.
func generated(text string) bool {
	capitals := 0
	for i := range len(text) {
		if upper.has(text[i]) {
			capitals++
		}
	}
	return 6*capitals >= len(text) && lower.in(text) && digit.in(text) && random(text) && !phrase(text)
}
