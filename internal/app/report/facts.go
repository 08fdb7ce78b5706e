// Package report shows a team where its bugs are, how well its fixes are held, and what errlog did for it.
package report

import "github.com/errlog-dev/errlog/gate/undo"

// Report is the facts of the page, and of --json. Dates are YYYY-MM-DD, and lists are never null.
type Report struct {
	Project string `json:"project"`
	Date    string `json:"date"`
	Since   string `json:"since,omitempty"`

	Attention Attention `json:"attention"`
	Held      Held      `json:"held"`
	HotSpots  *Spot     `json:"hot_spots"`
	Months    []Month   `json:"months"`
	Activity  Activity  `json:"activity"`
	Entries   []*Row    `json:"entries"`
	// Warnings say what could not be read.
	Warnings []string `json:"warnings"`
}

// Row is a logged error, or a past fix that has no entry.
type Row struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind"` // "error" or "fix", as in search
	Date   string   `json:"date"`
	Title  string   `json:"title"`
	Status string   `json:"status"`
	Cause  string   `json:"cause,omitempty"`
	Files  []string `json:"files"`
	Seen   []string `json:"seen"`

	// State is empty where no lines of the fix are known.
	State   undo.State `json:"state,omitempty"`
	Guard   Guard      `json:"guard,omitempty"`
	Commits []Commit   `json:"commits"`
	Issues  []Link     `json:"issues"`
	// TakenOut is set where the state is Undone and the commit that did it is known.
	TakenOut *TakenOut `json:"taken_out,omitempty"`

	stale bool            // all its files are gone
	gone  map[string]bool // those of Files that are
}

// The kinds of row.
const (
	Logged = "error"
	Past   = "fix"
)

// Guard is the strongest thing that keeps a fixed bug from coming back.
type Guard string

// The guards, strongest first.
const (
	Proved    Guard = "proved" // a TEST failed without the fix
	Tested    Guard = "tested" // a test came with the fix
	Forbidden Guard = "forbid"
	Lines     Guard = "lines"
	Unguarded Guard = "none"
)

// Commit is one commit. URL is set where the remote is a known host.
type Commit struct {
	ID      string `json:"id"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	URL     string `json:"url,omitempty"`
}

// Link is an issue's number.
type Link struct {
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
}

// TakenOut is the commit that undid a fix.
type TakenOut struct {
	Commit
	// Declared is true of a revert, and of a commit that names the entry.
	Declared bool `json:"declared"`
}

// Attention is what needs it now. Only CameBack is limited by --since.
type Attention struct {
	Undone   []*Row `json:"undone"`
	CameBack []*Row `json:"came_back"`
	OldOpen  []*Row `json:"old_open"`
	Stale    []*Row `json:"stale"`
}

// Held counts fixes twice: by what became of their lines, and by their strongest guard.
type Held struct {
	Fixes int `json:"fixes"`
	// Past is how many of them have no entry.
	Past int `json:"past"`

	InPlace   int `json:"in_place"`
	Rewritten int `json:"rewritten"`
	Undone    int `json:"undone"`
	Unknown   int `json:"unknown"`

	Proved    int `json:"proved"`
	Tested    int `json:"tested"`
	Forbidden int `json:"forbid"`
	Lines     int `json:"lines"`
	Unguarded int `json:"none"`
}

// Month is one month's counts.
type Month struct {
	Month       string         `json:"month"` // YYYY-MM
	Fixes       int            `json:"fixes"`
	PastFixes   int            `json:"past_fixes"`
	Recurrences int            `json:"recurrences"`
	Exemptions  map[string]int `json:"exemptions"`
}
