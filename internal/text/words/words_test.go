package words

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "",
		"Don't  retry, twice!":           "don t retry twice",
		"parseHTTPDate":                  "parse http date +parsehttpdate",
		"__parse_http_date__":            "parse http date +parsehttpdate",
		"MAX_RETRIES=3":                  "max retries +maxretries 3",
		"URLs and userIDs":               "urls and user ids +userids",
		"HTTPUser":                       "http user +httpuser",
		"utf8 E0382 X509Cert":            "utf8 e0382 x509 cert +x509cert",
		"src/db/pool.go:12":              "src db pool go 12",
		"Cafe\u0301 ÉTÉ":                 "café été",
		"ОшибкаСети":                     "ошибка сети +ошибкасети",
		"连接池":                            "连 连接 接 接池 池",
		"ＤＢのﾃﾞｰﾀ":                        "db のデ デー ータ",
		"\x1b[1;31mFAIL\x1b[0m now\x1b[": "fail now",
		"aをb":                            "a を b",
		"bad\xffbyte \u2764\ufe0f":       "bad byte",
	} {
		var got []string
		for word, whole := range Scan(text) {
			got = append(got, map[bool]string{true: "+"}[whole]+string(word))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Scan(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWhole(t *testing.T) {
	var got []string
	for word := range Whole("GitHub's __parse_http_date in a.py") {
		got = append(got, string(word))
	}
	if want := "github s parsehttpdate in a py"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStem(t *testing.T) {
	for word, want := range map[string]string{"retries": "retri", "retrying": "retri", "连接": "连接"} {
		if got := Stem(word); got != want {
			t.Errorf("Stem(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("parseHTTPDate 连接池 snake_case \xff")
	f.Add(strings.Repeat("éB_", 200))
	f.Fuzz(func(t *testing.T, text string) {
		for word, whole := range Scan(text) {
			if len(word) == 0 || len(word) > maxWord+utf8.UTFMax || !whole && !utf8.Valid(word) {
				t.Fatalf("Scan(%q) yields %q", text, word)
			}
			Stem(string(word))
		}
	})
}
