package setup

import (
	"context"
	"errors"
	"net/url"
	"regexp"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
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

func addCI(ctx context.Context, files safefile.Dir, in *hooks.Installer, ci CI, split bool) error {
	if ci.System == "" {
		return nil
	}
	file, job := gitlabFile, gitlab{files, ci.Source}.job
	if ci.System == "github" {
		file, job = githubFile, ci.githubWorkflow
	}
	if !split {
		in.Note("GitHub and GitLab run no merge driver, so pull requests that each add an entry " +
			"conflict there; if several are often open at once, choose errlog init --split")
	}
	fence := jobFence()
	return in.Edit(ctx, file, func(old string) (string, error) {
		others, err := fence.Remove(old)
		if err != nil {
			return "", err
		}
		body, err := job(others)
		if err != nil {
			return "", err
		}
		if written, ok := fence.Get(old); ok && ci.Source == "" {
			// The job keeps its source and any edits, and gains only rules that it now needs.
			return fence.Set(old, withRulesOf(body, written))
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

func removeCI(ctx context.Context, in *hooks.Installer) error {
	return errors.Join(in.Strip(ctx, githubFile, jobFence().Remove), in.Strip(ctx, gitlabFile, jobFence().Remove))
}
