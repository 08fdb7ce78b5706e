package setup

import (
	"context"
	"errors"
	"net/url"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/templates"
)

const (
	githubFile = ".github/workflows/errlog.yml"
	gitlabFile = ".gitlab-ci.yml"
)

// CI is a job that checks every pushed commit.
type CI struct {
	System string // github, gitlab, or none
	// Source is where the job gets errlog: a git address with an optional #REF,
	// or on GitHub an action as OWNER/REPO@REF. With none, the job reads the
	// variable ERRLOG_SOURCE.
	Source string
}

// Check reports a choice that no job can be written for.
func (ci CI) Check() error {
	switch address, _ := url.Parse(ci.Source); {
	case ci.Source == "":
		return nil
	case ci.System == "":
		return errors.New("--ci-source needs --ci")
	case len(secret.Find(ci.Source)) > 0 || address != nil && hasPassword(address):
		return hint.New("--ci-source holds a secret, which would be committed",
			"leave the flag out, and set the CI variable ERRLOG_SOURCE")
	case !regexp.MustCompile(`^[\w./][\w./:@#+~%-]*$`).MatchString(ci.Source):
		return errors.New("--ci-source must be a git address, as URL or URL#REF, or OWNER/REPO@REF")
	case ci.isAction() && ci.System != "github":
		return errors.New("OWNER/REPO@REF names a GitHub action; give a git address, as URL or URL#REF")
	}
	return nil
}

func hasPassword(address *url.URL) bool {
	_, has := address.User.Password()
	return has
}

func (ci CI) isAction() bool {
	return regexp.MustCompile(`^[\w-]+/[\w./-]+@[\w./-]+$`).MatchString(ci.Source)
}

func jobFence() block.Fence { return block.Hash("errlog") }

func addCI(ctx context.Context, in *hooks.Installer, ci CI, split bool) error {
	if ci.System == "" {
		return nil
	}
	file, job := gitlabFile, ci.gitlabJob
	if ci.System == "github" {
		file, job = githubFile, ci.githubWorkflow
	}
	if !split {
		in.Note("GitHub and GitLab run no merge driver, so pull requests that each add an entry " +
			"conflict there; if several are often open at once, choose errlog init --split")
	}
	fence := jobFence()
	return in.Edit(ctx, file, func(old string) (string, error) {
		if _, written := fence.Get(old); written && ci.Source == "" {
			return old, nil
		}
		others, err := fence.Remove(old)
		if err != nil {
			return "", err
		}
		body, err := job(others)
		if err != nil {
			return "", err
		}
		if ci.Source == "" {
			in.Note("the job builds errlog from the git address in the CI variable ERRLOG_SOURCE; set that, or run init again with --ci-source")
		}
		return fence.Set(old, body)
	})
}

var errJobTaken = hint.New("it has an errlog job that init did not write", "rename or delete that, then try again")

func (ci CI) githubWorkflow(others string) (string, error) {
	switch {
	case others != "":
		return "", errJobTaken
	case ci.isAction():
		return templates.GitHubAction(ci.Source), nil
	}
	return templates.GitHubBuild(ci.Source), nil
}

// gitlabJob has no rules of its own: one for merge requests would start a
// pipeline of this job alone, which then counts as the request's result.
func (ci CI) gitlabJob(others string) (string, error) {
	var pipeline struct {
		Stages []yaml.Node
		Errlog yaml.Node
	}
	if err := yaml.Unmarshal([]byte(others), &pipeline); err != nil {
		return "", err
	}
	if !pipeline.Errlog.IsZero() {
		return "", errJobTaken
	}
	stage := "test"
	for i, s := range pipeline.Stages {
		if s.Value == "test" || i == 0 && s.Value != "" {
			stage = s.Value
		}
	}
	return templates.GitLab(ci.Source, stage), nil
}

func removeCI(ctx context.Context, in *hooks.Installer) error {
	return errors.Join(in.Strip(ctx, githubFile, jobFence().Remove), in.Strip(ctx, gitlabFile, jobFence().Remove))
}
