// Package ci finds the range that a CI job should check, and reports on it in the host's own forms.
package ci

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// OnGitHub reports whether this is a GitHub Actions job.
func OnGitHub() bool {
	return os.Getenv("GITHUB_ACTIONS") == "true" || os.Getenv("GITHUB_EVENT_NAME") != ""
}

// FindRange gives the range of the event that started this job. Outside CI it is
// what is not yet upstream.
func FindRange(ctx context.Context, repo check.Repo) (check.Range, error) {
	switch {
	case OnGitHub():
		return gitHubRange(ctx, repo)
	case os.Getenv("GITLAB_CI") == "true":
		return gitLabRange(ctx, repo)
	}
	return repo.Unmerged(ctx)
}

type gitHubEvent struct {
	Before, After, Ref string
	Deleted            bool
	Repository         struct {
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest struct {
		Title      string
		Base, Head struct{ SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
		HeadSHA string `json:"head_sha"`
	} `json:"merge_group"`
}

func gitHubRange(ctx context.Context, repo check.Repo) (check.Range, error) {
	name := os.Getenv("GITHUB_EVENT_NAME")
	if name != "push" && name != "merge_group" && !strings.HasPrefix(name, "pull_request") {
		return repo.Unmerged(ctx)
	}
	var e gitHubEvent
	data, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return check.Range{}, hint.Add(fmt.Errorf("cannot read the event in GITHUB_EVENT_PATH: %w", err), "give the range: errlog check BASE..TIP")
	}
	switch {
	case name == "merge_group":
		return repo.Between(ctx, e.MergeGroup.BaseSHA, e.MergeGroup.HeadSHA)
	case name != "push":
		// HEAD is a merge that GitHub made up, so the range ends at the branch's own tip.
		r, err := repo.Between(ctx, e.PullRequest.Base.SHA, e.PullRequest.Head.SHA)
		r.Title = e.PullRequest.Title
		return r, err
	case e.Deleted:
		return check.Range{Label: e.Ref + " (deleted)"}, nil
	}
	return repo.Pushed(ctx, check.Push{
		Before: e.Before, After: e.After, Branch: strings.TrimPrefix(e.Ref, "refs/heads/"), Default: e.Repository.DefaultBranch,
	})
}

func gitLabRange(ctx context.Context, repo check.Repo) (check.Range, error) {
	tip := cmp.Or(os.Getenv("CI_COMMIT_SHA"), "HEAD")
	if base := os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"); base != "" {
		r, err := repo.Between(ctx, base, cmp.Or(os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), tip))
		r.Title = strings.TrimPrefix(os.Getenv("CI_MERGE_REQUEST_TITLE"), "Draft: ")
		return r, err
	}
	push := check.Push{
		Before: os.Getenv("CI_COMMIT_BEFORE_SHA"), After: tip,
		Branch: os.Getenv("CI_COMMIT_BRANCH"), Default: os.Getenv("CI_DEFAULT_BRANCH"),
	}
	// Only a push has a commit from before it. A scheduled or manual pipeline brings nothing new to the default branch.
	pushed := cmp.Or(os.Getenv("CI_PIPELINE_SOURCE"), "push") == "push"
	if !pushed && push.Branch != "" && push.Branch == push.Default {
		return check.Range{Label: push.Branch + " (no new commits)"}, nil
	}
	r, err := repo.Pushed(ctx, push)
	// A runner may fetch no branch but the job's own.
	if base := os.Getenv("CI_COMMIT_DEFAULT_BRANCH_BASE_SHA"); err != nil && base != "" {
		return repo.Between(ctx, base, tip)
	}
	return r, err
}
