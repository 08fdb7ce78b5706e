package setup

import (
	"errors"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

func TestTheJobJoinsTheRequestsPipelineOnlyIfThereIsOne(t *testing.T) {
	files := safefile.Dir(t.TempDir())
	if err := errors.Join(
		files.Cache("ci/jobs/test.yml", []byte("test:\n  only: [merge_requests]\n")),
		files.Cache("loop.yml", []byte("include: loop.yml\n")),
	); err != nil {
		t.Fatal(err)
	}
	for pipeline, want := range map[string]bool{
		"": false,
		"a:\n  script: x\na:\n  script: !reference [b, script]\n":                            false,
		"a:\n  except: [merge_requests]\n":                                                   false,
		"a:\n  rules:\n  - if: $CI_PIPELINE_SOURCE != \"merge_request_event\"\n":             false,
		"a:\n  rules:\n  - if: $CI_MERGE_REQUEST_ID == null\n":                               false,
		"a:\n  rules:\n  - if: $CI_MERGE_REQUEST_ID\n    when: never\n":                      false,
		"include: [loop.yml, {remote: 'https://example.com/a.yml'}]\n":                       false,
		"a:\n  rules:\n  - if: $CI_PIPELINE_SOURCE == 'merge_request_event'\n":               true,
		"spec: {}\n---\n.a:\n  rules:\n  - if: $CI_MERGE_REQUEST_IID && $OTHER\n":            true,
		"a:\n  rules:\n  - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $CI_DEFAULT_BRANCH\n": true,
		"a:\n  only:\n    refs: [merge_requests]\n":                                          true,
		"include:\n  - local: /ci/**.yml\n":                                                  true,
	} {
		job, err := gitlab{files: files}.job(pipeline)
		if err != nil || strings.Contains(job, "merge_request_event") != want {
			t.Errorf("%q: %v, with the job\n%s", pipeline, err, job)
		}
	}
}

func FuzzPipeline(f *testing.F) {
	f.Add("stages: &s [a]\ninclude: [{local: a.yml}]\nb: {only: *s, rules: [{if: $A}]}\n---\n")
	g := gitlab{files: safefile.Dir(f.TempDir())}
	f.Fuzz(func(t *testing.T, pipeline string) {
		job, err := g.job(pipeline)
		if err != nil {
			return
		}
		if parsed, err := parsePipeline(job); err != nil || member(parsed, "errlog").IsZero() {
			t.Fatalf("the job does not read back: %v\n%s", err, job)
		}
	})
}
