package gate

// git subtree brings in commits that have another project's tree at their root. A log or
// settings in such a commit are that project's, and end up in a folder of this one.

import (
	"slices"
	"strings"
)

// isSubtreeSquash reports whether this is one of the commits that git subtree --squash
// makes. They form a line of their own, which no commit of the project is part of.
func (j *judge) isSubtreeSquash() bool {
	if !isSquashedSubtree(j.Message) || j.isMerge() || j.Stage != Committed {
		return false
	}
	return len(j.Parents) == 0 || isSquashedSubtree(ParseMessage(j.Repo.Message(j.Parents[0].ID)))
}

func isSquashedSubtree(m Message) bool {
	return strings.HasPrefix(m.Subject, "Squashed '") && m.Trailer("git-subtree-dir") != ""
}

// ownParents is the parents, less the logs and settings of those that a merge puts in a folder.
func (j *judge) ownParents() []Parent {
	parents := slices.Clone(j.Parents)
	for i, p := range parents {
		if i > 0 && len(p.Log) > 0 && (movesToFolder(p.Changes, p.Log[0].Path) || isSquashedSubtree(ParseMessage(j.Repo.Message(p.ID)))) {
			parents[i].Log, parents[i].Settings = nil, nil
		}
	}
	return parents
}

// movesToFolder reports whether a file's old contents now stand under the same path inside a folder.
func movesToFolder(changes []Change, path string) bool {
	i := slices.IndexFunc(changes, func(c Change) bool { return c.OldPath == path && c.OldID != "" })
	return i >= 0 && slices.ContainsFunc(changes, func(c Change) bool {
		return c.ID == changes[i].OldID && strings.HasSuffix(c.Path, "/"+path)
	})
}
