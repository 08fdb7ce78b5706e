package secret

import "strings"

// vendor is a credential that announces itself by a prefix.
type vendor struct {
	prefix string
	kind   string
	body   class
	least  int // bytes in the body
	rule   bodyRule
}

type bodyRule uint8

const (
	anyBody    bodyRule = iota
	exactBody           // of exactly the least length
	randomBody          // for a prefix that names also have
	signedBody          // three parts, joined by dots
)

// A longer prefix stands before any prefix that it extends.
// Tokens in base64 open with an encoded header, so + and / come only later.
var vendors = [...]vendor{
	{"AKIA", "AWS access key", upper | digit, 16, exactBody},
	{"ASIA", "AWS access key", upper | digit, 16, exactBody},
	{"ABSK", "Amazon Bedrock key", base64, 100, randomBody},
	{"AIza", "Google API key", word, 35, anyBody},
	{"GOCSPX-", "Google client secret", word, 24, anyBody},
	{"ya29.", "Google access token", dotted, 30, randomBody},
	{"ghp_", "GitHub token", alnum, 30, anyBody},
	{"gho_", "GitHub token", alnum, 30, anyBody},
	{"ghu_", "GitHub token", alnum, 30, anyBody},
	{"ghs_", "GitHub token", alnum, 30, anyBody},
	{"ghr_", "GitHub token", alnum, 30, anyBody},
	{"github_pat_", "GitHub token", word, 50, anyBody},
	{"glpat-", "GitLab token", dotted, 20, anyBody},
	{"gldt-", "GitLab token", dotted, 20, randomBody},
	{"glrt-", "GitLab token", dotted, 20, randomBody},
	{"glptt-", "GitLab token", dotted, 20, randomBody},
	{"sk-ant-", "Anthropic key", word, 24, anyBody},
	{"sk-or-v1-", "OpenRouter key", alnum, 32, anyBody},
	{"sk-proj-", "OpenAI key", word, 20, anyBody},
	{"sk-", "OpenAI key", word, 32, randomBody},
	{"pa-", "Voyage key", word, 40, randomBody},
	{"hf_", "Hugging Face token", alnum, 34, exactBody},
	{"gsk_", "Groq key", alnum, 48, anyBody},
	{"xai-", "xAI key", alnum, 60, anyBody},
	{"pplx-", "Perplexity key", alnum, 40, anyBody},
	{"r8_", "Replicate token", alnum, 35, anyBody},
	{"lsv2_", "LangSmith key", word, 35, randomBody},
	{"pcsk_", "Pinecone key", word, 50, randomBody},
	{"sk_live_", "Stripe key", alnum, 16, anyBody},
	{"rk_live_", "Stripe key", alnum, 16, anyBody},
	{"sk_test_", "Stripe key", alnum, 24, randomBody},
	{"whsec_", "webhook signing secret", base64, 24, anyBody},
	{"sq0atp-", "Square token", word, 22, anyBody},
	{"sq0csp-", "Square token", word, 40, anyBody},
	{"shpat_", "Shopify token", alnum, 32, anyBody},
	{"shpss_", "Shopify token", alnum, 32, anyBody},
	{"shpca_", "Shopify token", alnum, 32, anyBody},
	{"xoxb-", "Slack token", word, 20, anyBody},
	{"xoxp-", "Slack token", word, 20, anyBody},
	{"xoxa-", "Slack token", word, 20, anyBody},
	{"xoxr-", "Slack token", word, 20, anyBody},
	{"xoxs-", "Slack token", word, 20, anyBody},
	{"xapp-1-", "Slack token", word, 20, anyBody},
	{"SG.", "SendGrid key", dotted, 60, randomBody},
	{"xkeysib-", "Brevo key", word, 64, anyBody},
	{"npm_", "npm token", alnum, 36, anyBody},
	{"pypi-AgE", "PyPI token", word, 40, anyBody},
	{"rubygems_", "RubyGems key", alnum, 48, anyBody},
	{"dckr_pat_", "Docker Hub token", word, 24, anyBody},
	{"dop_v1_", "DigitalOcean token", alnum, 64, anyBody},
	{"doo_v1_", "DigitalOcean token", alnum, 64, anyBody},
	{"dapi", "Databricks token", lower | digit, 32, exactBody},
	{"dp.pt.", "Doppler token", alnum, 40, anyBody},
	{"hvs.", "Vault token", word, 24, randomBody},
	{"pul-", "Pulumi token", alnum, 40, exactBody},
	{"tskey-", "Tailscale key", word, 30, randomBody},
	{"nfp_", "Netlify token", alnum, 36, anyBody},
	{"sbp_", "Supabase token", alnum, 40, anyBody},
	{"sb_secret_", "Supabase token", word, 24, randomBody},
	{"pscale_", "PlanetScale token", word, 36, randomBody},
	{"glsa_", "Grafana token", word, 40, randomBody},
	{"glc_", "Grafana token", base64, 32, randomBody},
	{"sntrys_", "Sentry token", base64 | joiner, 50, anyBody},
	{"sntryu_", "Sentry token", alnum, 64, anyBody},
	{"NRAK-", "New Relic key", alnum, 27, anyBody},
	{"PMAK-", "Postman key", word, 50, anyBody},
	{"lin_api_", "Linear key", alnum, 40, anyBody},
	{"ntn_", "Notion token", alnum, 40, anyBody},
	{"figd_", "Figma token", word, 36, randomBody},
	{"ATATT3", "Atlassian token", base64 | joiner, 60, anyBody},
	{"ops_eyJ", "1Password token", base64 | joiner, 60, anyBody},
	{"AGE-SECRET-KEY-1", "age key", alnum, 58, anyBody},
	{"xoxc-", "Slack token", word, 20, anyBody},
	{"xoxe-", "Slack token", word, 20, anyBody},
	{"glcbt-", "GitLab token", dotted, 20, randomBody},
	{"hvb.", "Vault token", word, 24, randomBody},
	{"al-", "Voyage key", word, 40, randomBody},
	{"nvapi-", "NVIDIA key", word, 60, randomBody},
	{"tvly-", "Tavily key", word, 32, randomBody},
	{"vcp_", "Vercel token", alnum, 40, randomBody},
	{"fm2_", "Fly.io token", base64, 90, randomBody},
	{"rnd_", "Render key", alnum, 28, randomBody},
	{"CCIPAT_", "CircleCI token", word, 60, randomBody},
	{"bkua_", "Buildkite token", alnum, 40, anyBody},
	{"sqp_", "SonarQube token", alnum, 40, anyBody},
	{"squ_", "SonarQube token", alnum, 40, anyBody},
	{"AKCp", "Artifactory key", alnum, 69, randomBody},
	{"pat-na1-", "HubSpot token", word, 36, anyBody},
	{"pat-eu1-", "HubSpot token", word, 36, anyBody},
	{"phx_", "PostHog key", alnum, 40, randomBody},
	{"SK", "Twilio key", lower | digit, 32, exactBody},
	{"sk.eyJ", "Mapbox token", dotted, 60, randomBody},
	{"eyJ", "JSON web token", dotted, 36, signedBody},
}

// shortestToken is the length of an AWS access key.
const shortestToken = 20

// longRuns visits each run of a class that is long enough to be a token. It
// probes backwards from where such a run would end, so it reads about one byte
// of prose in five.
func (s *scanner) longRuns(c class, rule func(start, end int) int) {
	text := s.text
	for at := 0; at+shortestToken <= len(text); {
		start := at + c.start(text[at:], shortestToken)
		if start > at {
			at = start
			continue
		}
		at = rule(start, c.end(text, start+shortestToken))
	}
}

func (s *scanner) longWord(start, end int) int {
	text := s.text
	// The tail of an escape, as in \n, %3D or a terminal's [32m, is not part of the word.
	switch {
	case start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0:
		start++
	case start > 0 && text[start-1] == '%' && digit.has(text[start]):
		start += 2
	case start > 0 && (text[start-1] == '[' || text[start-1] == ';') && strings.HasPrefix(text[digit.end(text, start):], "m"):
		start = digit.end(text, start) + 1
	}
	at := start
	// A token may follow a label, as in old-ghp_..., but not a label of any length.
	for parts := 0; parts < 16 && at+shortestToken <= end; parts++ {
		at = (joiner | dot).end(text, max(s.vendorToken(at), alnum.end(text, at)))
	}
	if s.eager {
		s.unknownTokens(start, end)
	} else if nameNear(text, start) == key && random(text[start:end]) {
		s.named(key, valueAt(text, start))
	}
	return max(at, end)
}

// longestBody bounds the work spent on a prefix that turns out to be no token.
const longestBody = 4096

func (s *scanner) vendorToken(at int) int {
	rest := s.text[at:]
	for i := range vendors {
		v := &vendors[i]
		if v.prefix[0] != rest[0] || !strings.HasPrefix(rest, v.prefix) {
			continue
		}
		body := rest[len(v.prefix):min(len(rest), longestBody)]
		body = body[:v.body.end(body, 0)]
		if v.accepts(strings.TrimRight(body, ".")) {
			return s.add(v.kind, at, dot.start(s.text, v.body.end(s.text, at+len(v.prefix))))
		}
	}
	return 0
}

func (v *vendor) accepts(body string) bool {
	if len(body) < v.least {
		return false
	}
	switch v.rule {
	case exactBody:
		return len(body) == v.least && !masked(body)
	case randomBody:
		return random(body)
	case signedBody:
		return strings.Contains(body, ".eyJ") && (strings.Count(body, ".") >= 2 || len(body) > longestBody/2)
	default:
		return random(body) || !masked(body) && !phrase(body)
	}
}

// masked reports whether a body was blanked out, as documentation does.
func masked(body string) bool {
	return containsAny(body, "xxxxxxxx", "XXXXXXXX", "000000000000")
}

// phrase reports whether text is short words joined up, like your-key-goes-here.
func phrase(text string) bool {
	for at := 0; at < len(text); at++ {
		end := alnum.end(text, at)
		if end-at > 11 {
			return false
		}
		at = end
	}
	return true
}
