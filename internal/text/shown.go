package text

import (
	"encoding/json"
	"strings"

	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Shown is text as errlog may print it or tell it to an agent: Clean, and with secrets masked.
func Shown(s string) string { return secret.Hide(Clean(s)) }

// Excerpt is text on one line of at most n characters. Secrets are masked first, as one that is cut could not be known.
func Excerpt(s string, n int) string { return Clip(Line(secret.Redact(s)), n) }

// ShownJSON masks the secrets in the strings of encoded JSON, and escapes what Clean would remove.
func ShownJSON(encoded []byte) []byte {
	const shortest = 8 // no secret is known by less
	var out []byte
	src, copied := string(encoded), 0
	for start := 0; start < len(src); start++ {
		if src[start] != '"' {
			continue
		}
		end := start + 1
		for ; end < len(src) && src[end] != '"'; end++ {
			if src[end] == '\\' {
				end++
			}
		}
		value := src[start+1 : end]
		if strings.Contains(value, `\`) {
			_ = json.Unmarshal(encoded[start:end+1], &value) // the encoder wrote it
		}
		if len(value) >= shortest && len(secret.Find(value)) > 0 {
			quoted, _ := json.Marshal(secret.Hide(value))
			out = append(append(out, src[copied:start]...), quoted...)
			copied = end + 1
		}
		start = end
	}
	return EscapeJSON(append(out, src[copied:]...))
}
