package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/git"
)

// update is one ref that a push moves.
type update struct{ ref, old, new string }

// PrePush gives the ranges of a push, from the lines that git hands the pre-push hook. What any
// remote has already is left out: it may be other people's work, which the pusher cannot mend.
func (repo Repo) PrePush(ctx context.Context, remote, lines string) ([]Range, error) {
	var updates []update
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		// The local name comes first, and is whatever the user typed.
		f := strings.Fields(line)
		if len(f) < 4 {
			return nil, fmt.Errorf("this is not a line from git push: %q", line)
		}
		f = f[len(f)-3:]
		updates = append(updates, update{ref: f[1], old: f[2], new: f[0]})
	}
	prefix := "refs/remotes/" + remote + "/"
	known, err := repo.Refs(ctx, "refs/remotes/")
	if err != nil {
		return nil, err
	}
	ref := func(name string) git.Ref {
		if i := slices.IndexFunc(known, func(r git.Ref) bool { return r.Name == prefix+name }); i >= 0 {
			return known[i]
		}
		return git.Ref{}
	}
	main := cmp.Or(ref("HEAD"), ref("main"), ref("master"))
	return repo.ranges(ctx, updates, known, git.Ref{ID: main.ID})
}

// PreReceive gives the ranges of a push, from the lines that git hands a server's pre-receive hook.
func (repo Repo) PreReceive(ctx context.Context, lines string) ([]Range, error) {
	var updates []update
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		f := strings.Fields(line)
		if len(f) != 3 {
			return nil, fmt.Errorf("this is not a line from git receive-pack: %q", line)
		}
		updates = append(updates, update{ref: f[2], old: f[0], new: f[1]})
	}
	// Other refs, such as a host's for pull requests, may never have come through this hook.
	known, err := repo.Refs(ctx, "refs/heads/", "refs/tags/")
	if err != nil {
		return nil, err
	}
	main := git.Ref{Name: "refs/heads/" + repo.OnBranch(ctx)}
	if i := slices.IndexFunc(known, func(r git.Ref) bool { return r.Name == main.Name }); i >= 0 {
		main = known[i]
	}
	return repo.ranges(ctx, updates, known, main)
}

// ranges gives the commits that are new to the other side. If the default branch is given
// by name, what enters it is judged even if another branch has it, since that branch may
// have had looser settings.
func (repo Repo) ranges(ctx context.Context, updates []update, known []git.Ref, main git.Ref) ([]Range, error) {
	objects, err := repo.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	var ranges []Range
	var others Range // the refs that have no settings of their own to go by, in one range
	for _, r := range known {
		others.Not = append(others.Not, r.ID)
	}
	for _, u := range updates {
		ends, err := objects.Read(0, u.old+"^{commit}", u.new+"^{commit}")
		if err != nil {
			return nil, err
		}
		old, tip := ends[0].ID, ends[1].ID
		switch label := fmt.Sprintf("%s (%.8s..%.8s)", short(u.ref), old, tip); {
		case tip == "": // a deletion, or a tag of something else
		case old == "":
			others.Tips = append(others.Tips, tip)
			others.Label = strings.TrimPrefix(others.Label+", "+short(u.ref), ", ")
		case u.ref == main.Name:
			ranges = append(ranges, Range{Label: label, Tips: []string{tip}, Not: []string{old}, Base: old})
		default:
			ranges = append(ranges, Range{Label: label, Tips: []string{tip}, Not: append([]string{old}, others.Not...), Base: old})
		}
	}
	if others.Base = main.ID; len(others.Tips) > 0 {
		others.Label += " (new)"
		ranges = append(ranges, others)
	}
	for i := range ranges {
		ranges[i].InHook = true
	}
	return ranges, nil
}
