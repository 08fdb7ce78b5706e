package fixindex

import "github.com/errlog-dev/errlog/entry"

// LogAt reads the log as a commit had it.
type LogAt func(commit string) (entry.Log, error)

// namer finds the entries of today's log that old markers stand for.
type namer struct {
	log   entry.Log
	logAt LogAt
}

// named goes by the log of the marker's own day, unless the marker is an id or a
// whole AREA still: AREAs get edited, and a later one may have the same words.
func (n namer) named(commit, marker string) []*entry.Entry {
	today := n.log.Find(marker).Named()
	if key := entry.Key(marker); len(today) > 0 && (key == entry.Key(today[0].Area) || key == today[0].ID()) {
		return today
	}
	// An old log that cannot be read names nothing, and must not stop today's commit.
	then, _ := n.logAt(commit)
	meant := then.Find(marker).Named()
	if len(meant) == 0 {
		return today
	}
	var named []*entry.Entry
	for _, old := range meant {
		if e := n.successor(old, then); e != nil {
			named = append(named, e)
		}
	}
	return named
}

// successor finds what an entry has become: the one of its date that says most
// of the same, and that was not another entry then.
func (n namer) successor(old *entry.Entry, then entry.Log) (best *entry.Entry) {
	others := map[string]bool{}
	for e := range then.All() {
		if e.Date == old.Date && e.Area != old.Area {
			others[e.Area] = true
		}
	}
	most := 0
	for e := range n.log.All() {
		if e.Area == old.Area && e.Date != old.Date && best == nil {
			best = e // only its date was edited, unless a better one comes
		}
		if e.Date != old.Date || others[e.Area] {
			continue
		}
		same := 0
		for _, pair := range [...][2]string{{e.Area, old.Area}, {e.Error, old.Error}, {e.Cause, old.Cause}} {
			if pair[0] == pair[1] && pair[0] != "" {
				same++
			}
		}
		if same > most {
			best, most = e, same
		}
	}
	return best
}
