// Package hookfailure keeps the agent hook's last failure for doctor to show. The
// hook cannot report one itself, since hosts take a failing hook for a denial.
package hookfailure

import (
	"encoding/json"
	"os"
	"time"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

const failureFile = "hook-failure.json"

// Failure is something that went wrong in the hook itself. The agent is never told.
type Failure struct {
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
}

// Last returns the latest failure in this work tree, if there was one.
func Last(p *project.Project) (Failure, bool) {
	var f Failure
	data, err := p.Files.Read(project.CacheDir+"/"+failureFile, 64<<10)
	ok := err == nil && json.Unmarshal(data, &f) == nil
	return f, ok
}

// Keep records a failure in the project around dir, if it can: there is nobody to tell if this fails too.
func Keep(dir string, failure error) {
	defer func() { _ = recover() }()
	p, err := project.Find(dir, "")
	if err != nil {
		return
	}
	// A folder that is no project gets no cache.
	if _, err := os.Lstat(p.Files.Path(p.Config.Log.File)); err != nil && !p.InGit {
		return
	}
	if cache, err := p.Cache(); err == nil {
		data, _ := json.Marshal(Failure{time.Now().UTC(), text.Clip(text.Line(failure.Error()), 500)})
		_ = cache.Cache(failureFile, data)
	}
}
