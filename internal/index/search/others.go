package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
)

// Everywhere is Find that also looks in the error logs of the user's other
// projects. Their hits come last. They take the places that this project leaves
// empty, and up to half of the places from hits that score lower.
func Everywhere(ctx context.Context, p *project.Project, q Query) (Result, error) {
	result, err := Find(ctx, p, q)
	if err != nil || q.Kind != "" && q.Kind != record.Error {
		return result, err
	}
	others, warnings := p.Others()
	result.Warnings = append(result.Warnings, warnings...)
	q.Kind, q.Top, q.offline = record.Error, cmp.Or(q.Top, DefaultTop), true
	var theirs []Hit
	for _, other := range others {
		found, err := Find(ctx, other, q)
		if err != nil {
			return result, err
		}
		for _, hit := range found.Hits {
			theirs = append(theirs, Hit{Record: hit.In(other), Score: hit.Score})
		}
	}
	slices.SortStableFunc(theirs, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	own, taken := result.Hits, 0
	for ; taken < len(theirs); taken++ {
		if len(own)+taken < q.Top {
			continue
		}
		if taken >= q.Top/2 || theirs[taken].Score <= own[len(own)-1].Score {
			break
		}
		own = own[:len(own)-1]
	}
	result.Hits = slices.Concat(own, theirs[:taken])
	return result, nil
}
