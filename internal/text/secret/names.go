package secret

import (
	"slices"
	"strings"
)

// holds is what a name says of the value given to it.
type holds uint8

const (
	nothing   holds = iota
	password        // chosen by a person, so it may be short
	key             // generated
	maybeKey        // a bare "token" or "secret", which often names something else
	vague           // a bare "key" or "pass", which mostly does
	authority       // a scheme and then the credential
	cookie
)

type ending struct {
	text  string
	holds holds
}

// endings are listed under their last letter, for classify runs at every colon.
var endings = [256][]ending{
	'd': {{"password", password}, {"passwd", password}, {"pwd", password}},
	'e': {{"passphrase", password}, {"passcode", password}, {"key_base", key}, {"signature", maybeKey}, {"cookie", cookie}},
	'g': {{"sig", maybeKey}},
	'h': {{"auth", maybeKey}},
	'k': {{"psk", password}},
	'l': {{"credential", maybeKey}},
	'n': {{"token", maybeKey}, {"authorization", authority}},
	'r': {{"bearer", maybeKey}},
	's': {{"pass", password}, {"credentials", maybeKey}},
	't': {{"secret", maybeKey}},
	'w': {{"pw", password}},
	'y': {{"key", maybeKey}},
}

// classify reads a name such as DB_PASSWORD, clientSecret or x-api-key.
func classify(name string) holds {
	if name == "" {
		return nothing
	}
	for _, e := range endings[name[len(name)-1]|' '] {
		if endsWith(name, e.text) {
			return qualify(name, e.text, e.holds)
		}
	}
	// DB_PASSWORD_PROD and API_KEY_2 hold what DB_PASSWORD and API_KEY do.
	if i := strings.LastIndexByte(name, '_'); i > 0 && variant(name[i+1:]) {
		return classify(strings.TrimRight(name[:i], "_0123456789"))
	}
	return nothing
}

var environments = []string{"prod", "production", "live", "staging", "dev", "test", "old", "new", "b64", "base64"}

func variant(suffix string) bool {
	return slices.Contains(environments, strings.ToLower(suffix)) || digit.all(suffix)
}

// qualify lets the word before the ending decide: api_key is secret, cache_key is not.
func qualify(name, ending string, h holds) holds {
	before := name[:len(name)-len(ending)]
	stem := strings.TrimRight(before, "-_. ")
	switch ending {
	case "pass", "pwd", "pw":
		// Compilers and tests have passes too, and PWD is the working folder.
		if endsWith(stem, "db", "sql", "pg", "smtp", "mail", "admin", "user", "redis", "ssh", "ftp", "auth", "store", "root", "proxy", "default") ||
			name == "Pwd" {
			return password
		}
		if stem == "" || stem != before {
			return vague
		}
		return nothing
	case "key":
		if endsWith(stem, "api", "secret", "access", "private", "account", "auth", "signing", "encryption", "master", "app", "license", "subscription", "shared") {
			return key
		}
		if stem == "" {
			return vague
		}
		if allCapitals(name) && !endsWith(stem, "public", "pub", "publishable", "site", "cache", "gpg", "idempotency",
			"s3", "object", "partition", "sort", "row", "primary", "foreign", "routing") {
			return maybeKey
		}
		return nothing
	case "token", "secret":
		if endsWith(stem, "page", "next", "continuation", "cancellation", "csrf", "xsrf", "sync", "resume", "idempotency", "lock", "publickey") {
			return nothing
		}
		if stem != "" && allCapitals(name) || endsWith(stem, "api", "access", "auth", "client", "refresh", "private", "bearer", "bot", "app", "jwt", "webhook", "session", "signing") {
			return key
		}
	case "signature":
		if !endsWith(stem, "amz", "goog") {
			return nothing
		}
		return key
	}
	return h
}

// allCapitals reports whether a name is written like an environment variable.
func allCapitals(name string) bool { return !lower.in(name) }

// nameBefore reads the name that ends at i, less any quote and blanks after it.
func nameBefore(text string, i int) (holds, string) {
	end := blank.start(text, i)
	for n := 0; n < 3 && end > 0 && (quote.has(text[end-1]) || text[end-1] == '\\' || text[end-1] == ']' || text[end-1] == '*'); n++ {
		end--
	}
	start := word.start(text, end)
	name := text[start:end]
	if slices.Contains(links, name) {
		return nameNear(text, start), name
	}
	return classifyAt(text, start, end), name
}

// nameNear classifies the name before i, with only punctuation and a few linking words in between.
func nameNear(text string, i int) holds {
	for range 3 {
		end := i
		for end > max(0, i-16) && strings.IndexByte(" \t\"'`:=,", text[end-1]) >= 0 {
			end--
		}
		if end > 0 && text[end-1] == '\n' && strings.HasPrefix(text[i:], "value:") { // under its name, in a list in YAML
			end = len(strings.TrimRight(text[:end-1], "\r\"'"))
		}
		i = word.start(text, end)
		if !slices.Contains(links, text[i:end]) {
			if strings.EqualFold(text[i:end], "identified") { // by, in SQL
				return password
			}
			return classifyAt(text, i, end)
		}
	}
	return nothing
}

// links are the words that may stand between a name and its value.
var links = []string{"is", "was", "to", "by", "BY", "provided", "value", "str", "string", "String"}

// classifyAt also reads a name of two words, such as "API key".
func classifyAt(text string, start, end int) holds {
	h := classify(text[start:end])
	if (h == vague || h == maybeKey) && start > 1 && text[start-1] == ' ' {
		if classify(strings.ToLower(text[word.start(text, start-1):end])) == key {
			return key
		}
	}
	return h
}
