package hooks

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

const attributesFile, ownAttributesFile = ".gitattributes", "info/attributes"

// AddMergeDriver has git merge the records with errlog: the log at this path
// from the root, the folder of its entries, the work log and the why-packs.
// A clone without the driver in its configuration merges them as text.
func (in *Installer) AddMergeDriver(ctx context.Context, log, entries string) error {
	if !in.p.InGit {
		return project.ErrNoGit
	}
	in.wanted[keyName], in.wanted[keyDriver] = "errlog's records, entry by entry", templates.MergeDriver()
	body := ""
	for _, pattern := range []string{anchored(log), anchored(entries) + "/*.txt", anchored(ailog.File), anchored(whypack.Dir) + "/*.md"} {
		if strings.ContainsAny(pattern, ` "`) {
			pattern = strconv.Quote(pattern)
		}
		body += pattern + " merge=errlog\n"
	}
	set := func(old string) (string, error) { return fence().Set(old, body) }
	if in.SelfOnly {
		return in.editGitFile(ownAttributesFile, set)
	}
	return in.Edit(ctx, attributesFile, set)
}

// RemoveMergeDriver undoes AddMergeDriver.
func (in *Installer) RemoveMergeDriver(ctx context.Context) error {
	in.wanted[keyName], in.wanted[keyDriver] = "", ""
	return errors.Join(in.Strip(ctx, attributesFile, fence().Remove), in.editGitFile(ownAttributesFile, fence().Remove))
}

// VerifyMergeDriver reports whether git merges the log with errlog.
func VerifyMergeDriver(ctx context.Context, root, log string) Status {
	p := projectAt(root)
	if driver, _ := p.Git.Line(ctx, "config", keyDriver); !strings.Contains(driver, "hook merge") {
		return Status{Problem: "the merge driver is not set up in this clone", Mend: "run errlog init"}
	}
	switch name, _ := p.Git.MergeAttribute(ctx, log); name {
	case "errlog":
		return Status{Live: true}
	case "unspecified", "":
		return Status{Problem: "no attribute gives " + log + " to the merge driver", Mend: "run errlog init"}
	default:
		return Status{Problem: log + " has the attribute merge=" + name, Mend: "delete that line from .gitattributes, then run errlog init"}
	}
}
