package search

import (
	"slices"
	"testing"
)

// paraphrases holds model-labelled pairs of a query and the error that it
// means. They share little but small words, which every error here has too.
var paraphrases = [][2]string{
	{"cannot sign in", "login rejects valid passwords|authentication fails for every account|the salt was trimmed"},
	{"the bill has the wrong amount", "invoice total is off by a cent|totals differ from the ledger|each line is rounded before the sum"},
	{"why is the site so slow", "dashboard takes ten seconds to load|poor performance with many rows|one query is run for each row"},
	{"process runs out of RAM", "worker killed by the kernel|memory grows until the heap is exhausted|a cache has no bound"},
	{"pictures are sideways", "thumbnails are upside down|photos from phones are rotated|the EXIF orientation is dropped"},
	{"clock is wrong for users abroad", "reminders arrive an hour late|times shift after daylight saving|the timezone was not stored"},
	{"garbled text in the export", "accents break in CSV files|unicode characters turn into question marks|the encoding is Latin-1"},
	{"no space left on the drive", "log files fill the disk|the storage volume is at 100%|rotation was never set up"},
	{"customers were billed two times", "card charged twice|duplicate payment on a retry|the request had no idempotency key"},
	{"mail is not delivered", "emails land in spam|the SMTP relay bounces messages|the SPF record is missing"},
	{"https is broken", "TLS handshake fails|the SSL certificate has expired|renewal is done by hand"},
	{"threads hang for ever", "deadlock in the scheduler|two goroutines wait on each other|mutexes are taken in either order"},
	{"the app quits when it opens", "crash at startup|segfault on launch|a null pointer in the settings loader"},
	{"tests fail at random", "flaky suite in CI|assertions fail intermittently|they depend on the order of a map"},
	{"too many calls to the API", "HTTP 429 from the geocoder|requests are throttled by a rate limit|there is no backoff"},
	{"not allowed to write to the folder", "permission denied on upload|access to the directory is refused|it is owned by root"},
	{"keys were exposed", "credentials leak into the build log|a secret token is printed|debug output was left on"},
	{"the page looks bad on a phone", "layout overflows on mobile|the sidebar covers small screens|its CSS width is fixed"},
	{"the database schema did not upgrade", "migration stops halfway|the SQL column already exists in the table|it ran in two pods"},
	{"old data is shown after an edit", "stale profile in the cache|outdated values stay after an update|nothing invalidates them"},
}

// In a small log, a word such as "in" is as rare as any other, and is often the only one that matches.
func TestASmallLogIsSearchedByMeaning(t *testing.T) {
	p := newProject(t)
	var errors []string
	for _, pair := range paraphrases {
		errors = append(errors, pair[1])
	}
	check(t, p.Files.Cache("errors.txt", logOf(errors...)))
	first, near := 0, 0
	for i, pair := range paraphrases {
		got, err := Find(t.Context(), p, Query{Text: pair[0], Top: 3})
		check(t, err)
		switch slices.IndexFunc(got.Hits, func(h Hit) bool { return h.Line == 5*i+1 }) {
		case 0:
			first++
			near++
		case 1, 2:
			near++
		}
	}
	if t.Logf("of %d, %d come first and %d in the first three", len(paraphrases), first, near); first < 9 || near < 15 {
		t.Fail()
	}
}
