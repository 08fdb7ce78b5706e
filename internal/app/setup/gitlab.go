package setup

import (
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/templates"
)

// gitlab writes errlog's job for a project's pipeline.
type gitlab struct {
	files  safefile.Dir
	source string
}

// job returns the job to go beside the others. It has rules for merge requests
// only if they do: otherwise it would start a pipeline of this job alone, which
// then counts as the request's result.
func (g gitlab) job(others string) (string, error) {
	pipeline, err := parsePipeline(others)
	if err != nil {
		return "", err
	}
	if !member(pipeline, "errlog").IsZero() {
		return "", errJobTaken
	}
	stage := "test"
	for i, s := range member(pipeline, "stages").Content {
		if s.Value == "test" || i == 0 && s.Value != "" {
			stage = s.Value
		}
	}
	job := templates.GitLab(g.source, stage)
	if g.hasRequestPipelines(pipeline, map[string]bool{}) {
		job += templates.GitLabRules
	}
	return job, nil
}

// withRulesOf adds a new job's rules to one that was written before, unless that has its own.
func withRulesOf(job, written string) string {
	if strings.HasSuffix(job, templates.GitLabRules) && !strings.Contains(written, "\n  rules:") {
		return written + templates.GitLabRules
	}
	return written
}

// parsePipeline returns a file's last document, which follows any header. It
// stays a tree of nodes, since GitLab takes a key twice, and tags of its own.
func parsePipeline(src string) (*yaml.Node, error) {
	last := &yaml.Node{}
	for decoder := yaml.NewDecoder(strings.NewReader(src)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return last, nil
		} else if err != nil {
			return nil, err
		}
		last = document.Content[0]
	}
}

// member returns the last value of a key in a mapping, or an empty node.
func member(node *yaml.Node, key string) *yaml.Node {
	found := &yaml.Node{}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			found = node.Content[i+1]
		}
	}
	if found.Alias != nil {
		return found.Alias
	}
	return found
}

// hasRequestPipelines looks through a file, and the project's own files that it includes.
func (g gitlab) hasRequestPipelines(pipeline *yaml.Node, seen map[string]bool) bool {
	include := member(pipeline, "include")
	for _, item := range append([]*yaml.Node{include}, include.Content...) {
		pattern := strings.TrimPrefix(item.Value+member(item, "local").Value, "/")
		names, _ := doublestar.Glob(os.DirFS(string(g.files)), strings.ReplaceAll(pattern, "**.", "**/*."), doublestar.WithNoFollow())
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			src, _ := g.files.ReadText(name, config.MaxSize) // one that cannot be read is GitLab's to report
			if included, err := parsePipeline(src); err == nil && g.hasRequestPipelines(included, seen) {
				return true
			}
		}
	}
	forRequests := regexp.MustCompile(`==\s*["']merge_request_event|(^|&&|\|\||\()\s*\$CI_MERGE_REQUEST_\w+\s*($|&&|\|\||\)|=~|==\s*["'$])`)
	return hasRule(pipeline, forRequests)
}

// hasRule reports whether any rule under a node lets a job run in a merge request's pipeline.
func hasRule(node *yaml.Node, condition *regexp.Regexp) bool {
	if condition.MatchString(member(node, "if").Value) && member(node, "when").Value != "never" {
		return true
	}
	only := member(node, "only")
	if slices.ContainsFunc(slices.Concat(only.Content, member(only, "refs").Content), func(ref *yaml.Node) bool { return ref.Value == "merge_requests" }) {
		return true
	}
	return slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return hasRule(child, condition) })
}
