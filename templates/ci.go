package templates

import "strconv"

// GitHubAction is a workflow that checks commits with errlog's action, given
// as OWNER/REPO@REF.
func GitHubAction(action string) string {
	return fill("github.yml", "@STEPS@", Indent("- uses: "+action, 6))
}

// GitHubBuild is a workflow that builds errlog from a git address, or, given
// none, from the one in the repository's ERRLOG_SOURCE variable.
func GitHubBuild(address string) string {
	source := "${{ vars.ERRLOG_SOURCE }}"
	if address != "" {
		source = strconv.Quote(address)
	}
	return fill("github.yml", "@STEPS@", part(0, "github-build.yml", "@SOURCE@", source, "@BUILD@", part(10, "build.sh")))
}

// GitLab is GitHubBuild as a job in the given stage of a GitLab pipeline.
func GitLab(address, stage string) string {
	source := ""
	if address != "" {
		source = "\n    ERRLOG_SOURCE: " + strconv.Quote(address)
	}
	return fill("gitlab.yml", "@STAGE@", strconv.Quote(stage), "@SOURCE@", source, "@BUILD@", part(6, "build.sh"))
}

// GitLabRules goes after the job, and puts it in the pipelines of merge requests too.
const GitLabRules = `  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH || $CI_COMMIT_TAG
`
