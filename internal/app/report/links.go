package report

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// site makes addresses on the host of a remote. Its zero value makes none.
type site struct{ commits, issues string }

// siteOf knows the public hosts. It keeps only the host and the path, since a remote's address may hold a token.
func siteOf(remote string) site {
	if !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1) // git@host:owner/name
	}
	u, err := url.Parse(remote)
	if err != nil {
		return site{}
	}
	host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "ssh.")
	name := strings.TrimSuffix(strings.Trim(u.EscapedPath(), "/"), ".git")
	base := "https://" + host + "/" + name
	switch host {
	case "github.com", "codeberg.org":
		return site{base + "/commit/", base + "/issues/"}
	case "gitlab.com":
		return site{base + "/-/commit/", base + "/-/issues/"}
	case "bitbucket.org":
		return site{base + "/commits/", base + "/issues/"}
	}
	return site{}
}

func (s site) commit(id string) string { return join(s.commits, id) }

func join(base, name string) string {
	if base == "" {
		return ""
	}
	return base + name
}

var issueNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s(\[,])#([1-9]\d{0,6})\b`) })

// issuesIn lists the issues that some texts mention as #123.
func (s site) issuesIn(texts ...string) []Link {
	links := []Link{}
	for _, t := range texts {
		if !strings.Contains(t, "#") {
			continue
		}
		for _, m := range issueNumber().FindAllStringSubmatch(t, 3) {
			if link := (Link{"#" + m[1], join(s.issues, m[1])}); !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	return links
}
