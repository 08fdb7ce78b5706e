package secret

import "strings"

// This file holds the secrets that stand inside an address.

// longestLogin bounds the search for the @ that ends a user and a password.
const longestLogin = 2048

// webhooks are the addresses whose path is the credential.
var webhooks = [...]struct{ before, after, kind string }{
	{"hooks.slack", ".com/services/", "Slack webhook"},
	{"hooks.slack", ".com/workflows/", "Slack webhook"},
	{"hooks.slack", ".com/triggers/", "Slack webhook"},
	{"discord", ".com/api/webhooks/", "Discord webhook"},
	{"discordapp", ".com/api/webhooks/", "Discord webhook"},
	{"webhook.office", ".com/webhookb2/", "Teams webhook"},
	{"hooks.zapier", ".com/hooks/catch/", "Zapier webhook"},
}

// webhook reads the address around a ".com/". The parts of its path before the key are ids.
func (s *scanner) webhook(at int) int {
	for _, hook := range webhooks {
		if !strings.HasPrefix(s.text[at:], hook.after) || !strings.HasSuffix(s.text[:at], hook.before) {
			continue
		}
		start := at + len(hook.after)
		end := (word | base64x | atSign).end(s.text, start)
		path := strings.TrimRight(s.text[start:end], "/")
		last := strings.LastIndexByte(path, '/')
		if key := path[last+1:]; last > 0 && lower.in(key) && !masked(key) && !sample(key) && (!phrase(key) || len(key) >= 6 && digit.in(key)) {
			return s.add(hook.kind, start, start+len(path))
		}
		return end
	}
	return 0
}

// address reads what follows the :// of a URL.
func (s *scanner) address(at int) int {
	rest := s.text[at:min(len(s.text), at+longestLogin)]
	login, _, _ := strings.Cut(rest, "/")
	login = login[:stop.index(login)]
	user, after, paired := strings.Cut(login, ":")
	// After a port comes a path or a query, either of which may hold an @.
	if port := digit.end(after, 0); paired && port > 0 && (port == len(after) || after[port] == '?' || after[port] == '#') && dotted.all(user) {
		return 0
	}
	end := strings.LastIndexByte(login, '@')
	if end < 0 && paired && s.eager && word.all(user) {
		end = strings.IndexByte(rest[:bareEnd(rest, len(login)+judged)], '@') // a slash in the password that was not escaped
	}
	if end <= 0 {
		return 0
	}
	return s.userInfo("password in a URL", at, at+end)
}

// mysqlAddress reads user:password@tcp(host), which has no scheme.
func (s *scanner) mysqlAddress(at int) int {
	line := s.lineBefore(at)
	return s.userInfo("password in a URL", at-len(line)+strings.LastIndexAny(line, stops)+1, at)
}

// userInfo reads user:password, or a token that stands for both.
func (s *scanner) userInfo(kind string, start, end int) int {
	user, pass, paired := strings.Cut(s.text[start:end], ":")
	if !paired {
		if s.eager && len(user) >= 20 && random(user) {
			return s.add(kind, start, end)
		}
		return 0
	}
	// Stock logins, such as guest:guest and user:pass, give nothing away.
	if !isPlaceholder(pass) && (s.eager || len(pass) >= 4 && pass != user && !sample(pass) && (digit.in(pass) || !allCapitals(pass))) {
		return s.add(kind, end-len(pass), end)
	}
	return 0
}
