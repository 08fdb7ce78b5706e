package fixindex

// This file gives the keys that links are filed under, and looked up by.

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
)

const (
	// LongID is the length of the ids that errlog writes in COMMIT.
	LongID = 12
	// maxAreaWords is the number of an AREA's words in which a marker that is only a part of it is looked for.
	maxAreaWords = 40
)

func key(kind, value string) uint64 { return xxhash.Sum64String(kind + "\x00" + value) }

func fileKey(path string) uint64   { return key("file", path) }
func revertKey(path string) uint64 { return key("revert in", path) }
func commitKey(id string) uint64   { return key("commit", id[:gate.ShortID]) }
func revertOfKey(id string) uint64 { return key("revert of", id[:gate.ShortID]) }
func revertsKey() uint64           { return key("reverts", "") }
func nameKey(words string) uint64  { return key("name", words) }
func renameKey(area string) uint64 { return key("renames", area) }

// markersKey finds the links with a marker that named nothing in its own log.
func markersKey() uint64 { return key("markers", "") }

// completeKey finds a link that has all that a logged fix needs.
func completeKey(id string) uint64 {
	if len(id) < LongID {
		return key("complete", id[:gate.ShortID])
	}
	return key("complete", id[:LongID])
}

func (l *link) keys() []uint64 {
	keys := []uint64{commitKey(l.Commit)}
	if l.complete {
		keys = append(keys, completeKey(l.Commit), completeKey(l.Commit[:gate.ShortID]))
	}
	if l.Revert {
		keys = append(keys, revertsKey())
	}
	if l.Reverts != "" {
		keys = append(keys, revertOfKey(l.Reverts))
	}
	for _, path := range l.Files {
		keys = append(keys, fileKey(path))
		if l.Revert {
			keys = append(keys, revertKey(path))
		}
	}
	for _, marker := range l.Markers {
		keys = append(keys, nameKey(entry.Key(marker)), markersKey())
	}
	for _, ref := range l.Entries {
		keys = append(keys, nameKey(entry.Key(ref.Area)))
		keys = appendHashes(keys, ref.Error, ref.Cause)
	}
	for _, r := range l.Renames {
		keys = append(keys, renameKey(r.Area))
		if r.To.Area != "" {
			keys = append(keys, nameKey(entry.Key(r.To.Area)))
		}
	}
	return append(keys, l.lineKeys()...)
}

// lineKeys are the keys of the link's lines and tests.
func (l *link) lineKeys() []uint64 {
	var keys []uint64
	for _, k := range l.Fix.Keys() {
		keys = append(keys, uint64(k))
	}
	for _, test := range l.Tests {
		keys = append(keys, test.Probes()...)
	}
	return keys
}

// renameKeys finds the next renames of the entries that the link names or renames.
func (l *link) renameKeys() []uint64 {
	var keys []uint64
	for _, ref := range l.Entries {
		keys = append(keys, renameKey(ref.Area))
	}
	for _, r := range l.Renames {
		if r.To.Area != "" {
			keys = append(keys, renameKey(r.To.Area))
		}
	}
	return keys
}

func appendHashes(keys []uint64, hashes ...uint64) []uint64 {
	for _, hash := range hashes {
		if hash != 0 {
			keys = append(keys, hash)
		}
	}
	return keys
}

// appendEntryKeys adds the keys of the links that are bound to the entry.
func appendEntryKeys(keys []uint64, e *entry.Entry) []uint64 {
	keys = append(keys, nameKey(entry.Key(e.Area)))
	for _, id := range e.CommitIDs() {
		keys = append(keys, commitKey(id))
	}
	return appendHashes(keys, gate.TextKey(e.Error), gate.TextKey(e.Cause))
}

// appendMarkerKeys adds the key of an AREA and of each run of its words, any of which a marker may be.
func appendMarkerKeys(keys []uint64, area string) []uint64 {
	whole := entry.Key(area)
	words := strings.Fields(whole)
	words = words[:min(len(words), maxAreaWords)]
	for from := range words {
		for to := from + 1; to <= len(words); to++ {
			keys = append(keys, nameKey(strings.Join(words[from:to], " ")))
		}
	}
	return append(keys, nameKey(whole))
}
