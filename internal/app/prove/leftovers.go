package prove

// The same mistake often stands in more than one place. This file looks for the others.

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// fileEdit is a file before and after a fix.
type fileEdit struct{ Path, Old, New string }

// Place is a line of the work tree.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Leftovers is what a fix suggests about the rest of the project.
type Leftovers struct {
	// Places are where a line that the fix removed still stands.
	Places []Place `json:"elsewhere"`
	// Forbid is a pattern for a word or a call that the fix drove out of its files, if there is one.
	Forbid string `json:"suggested_forbid"`
}

// Text says it to whoever fixed the entry.
func (l Leftovers) Text(e *entry.Entry) string {
	var b strings.Builder
	if len(l.Places) > 0 {
		b.WriteString("A line that the fix removed still stands here, and may be the same mistake:\n")
	}
	for _, at := range l.Places {
		fmt.Fprintf(&b, "  %s:%d: %s\n", text.Line(at.Path), at.Line, text.Clip(text.Line(at.Text), 160))
	}
	if l.Forbid != "" {
		fmt.Fprintf(&b, "To keep out what the fix drove out: errlog edit %s --forbid %s\n", e.ID(), text.ShellQuote(l.Forbid))
	}
	return b.String()
}

const (
	maxSource  = 4 << 20
	minLine    = 20 // characters; a shorter line recurs by chance
	maxRemoved = 40 // a fix that removes more lines is a rewrite, and most of them were not the mistake
	maxPlaces  = 5  // a line or a word that stands in more is an idiom
)

func (s *scratch) edits(ctx context.Context, changes []change) ([]fileEdit, error) {
	var ids []string
	for _, c := range changes {
		ids = append(ids, c.old.id, c.new.id)
	}
	texts, err := s.read(ctx, ids...)
	if err != nil {
		return nil, err
	}
	edits := make([]fileEdit, len(changes))
	for i, c := range changes {
		edits[i] = fileEdit{c.path, texts[2*i], texts[2*i+1]}
	}
	return edits, nil
}

// latestEdits reads the uncommitted changes to code, or else those of the entry's latest commit.
func latestEdits(ctx context.Context, p *project.Project, e *entry.Entry) ([]fileEdit, error) {
	policy := p.Config.Policy()
	notCode := func(c git.Change) bool { return c.OldID == "" || !policy.IsCode(c.Path) || servesTests(c.Path) }
	changes, err := p.Git.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, notCode)
	onDisk := len(changes) > 0
	if !onDisk {
		if changes, err = latestChanges(ctx, p, e); err != nil {
			return nil, err
		}
		changes = slices.DeleteFunc(changes, notCode)
	}
	if len(changes) > maxRemoved {
		return nil, nil
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	var edits []fileEdit
	for _, c := range changes {
		blobs, err := objects.Read(maxSource, c.OldID, c.ID)
		if err != nil {
			return nil, err
		}
		if onDisk {
			blobs[1].Data, _ = p.Files.Read(c.Path, maxSource) // a deleted file is empty
		}
		edits = append(edits, fileEdit{c.Path, string(blobs[0].Data), string(blobs[1].Data)})
	}
	return edits, nil
}

func latestChanges(ctx context.Context, p *project.Project, e *entry.Entry) ([]git.Change, error) {
	ids, err := Commits(ctx, p, "HEAD", entry.Log{e.File}, e)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	commits, err := p.Git.Commits(ctx, ids[len(ids)-1:], "--no-walk")
	if err == nil {
		err = p.Git.FillChanges(ctx, commits)
	}
	if err != nil {
		return nil, err
	}
	return commits[0].Changes, nil
}

// FindLeftovers searches the work tree for what an entry's fix removed. With no proof, it finds the fix itself.
func FindLeftovers(ctx context.Context, p *project.Project, e *entry.Entry, proof *Proof) (found Leftovers, err error) {
	found.Places = []Place{}
	var edits []fileEdit
	if proof != nil {
		edits = proof.edits
	} else if p.InGit {
		if edits, err = latestEdits(ctx, p, e); err != nil {
			return found, fmt.Errorf("reading the fix, to look for the same mistake elsewhere: %w", err)
		}
	}
	lines, words := removed(edits)
	if len(lines) == 0 || len(lines) > maxRemoved {
		return found, nil
	}
	long := slices.DeleteFunc(lines, func(line string) bool { return len(line) < minLine })
	places, err := grep(ctx, p, slices.Concat(long, words))
	if err != nil {
		return found, fmt.Errorf("searching for the lines that the fix removed: %w", err)
	}
	holding := func(holds func(string) bool) []Place {
		return slices.DeleteFunc(slices.Clone(places), func(at Place) bool { return !holds(at.Text) })
	}
	for _, line := range long {
		if same := holding(func(text string) bool { return text == line }); len(same) <= maxPlaces {
			found.Places = append(found.Places, same...)
		}
	}
	for _, word := range words {
		if found.Forbid == "" && len(e.Forbid) == 0 && len(holding(func(text string) bool { return strings.Contains(text, word) })) <= maxPlaces {
			found.Forbid = `\b` + regexp.QuoteMeta(word)
		}
	}
	for i := range found.Places {
		found.Places[i].Text = secret.Redact(found.Places[i].Text)
	}
	return found, nil
}

// removed lists the lines of code that the edits take out and do not move, and the calls
// and settings in them that no edited file has any more, longest first.
func removed(edits []fileEdit) (lines, words []string) {
	count := map[string]int{}
	var before, after strings.Builder
	for _, edit := range edits {
		before.WriteString(edit.Old + "\n")
		after.WriteString(edit.New + "\n")
	}
	for line := range strings.Lines(after.String()) {
		count[strings.TrimSpace(line)]--
	}
	noCode := regexp.MustCompile(`^(?:$|//|#|/?\*|--|import |from \S+ import |use |"[\w./-]+"$)|\x00`)
	word := regexp.MustCompile(`\b(?:([A-Za-z_]\w*)\.)?([A-Za-z_]\w{3,})(?:\(|=(?:True|False)\b|: +(?:true|false)\b)`)
	for line := range strings.Lines(before.String()) {
		line = strings.TrimSpace(line)
		count[line]++
		if count[line] != 1 || noCode.MatchString(line) {
			continue
		}
		lines = append(lines, line)
		if len(lines) > maxRemoved {
			return lines, nil
		}
		for _, m := range word.FindAllStringSubmatch(line, -1) {
			if isDrivenOut(m[0], m[1], m[2], before.String(), after.String()) {
				words = append(words, m[0])
			}
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return lines, unique(words)
}

// isDrivenOut reports whether a call or a setting, such as yaml.load( or shell=True, has gone and is worth a rule.
func isDrivenOut(word, receiver, name, before, after string) bool {
	has := func(source, pattern string) bool { return regexp.MustCompile(pattern).MatchString(source) }
	// Nothing can call a function of the project's own that has gone, and a variable's name says little.
	isOwn := has(before, `\b(?:def|func|function|fn|class|const|let|var|static \w+) (?:\(.*\) )?\*?`+name+`\b`)
	isModule := has(receiver, `^[A-Z]`) || has(before, `(?m)^\s*(?:(?:import|from|use)\b.*|.*require\(.*|"[\w./-]*)\b`+receiver+`\b`)
	return !isOwn && (receiver == "" || isModule) && !has(after, `\b`+regexp.QuoteMeta(strings.TrimSuffix(word, "("))+`\b`)
}

// grep finds the lines of code that hold any of some texts.
func grep(ctx context.Context, p *project.Project, texts []string) ([]Place, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	out, err := p.Git.Input(ctx, strings.NewReader(strings.Join(texts, "\n")+"\n"),
		"grep", "-z", "-n", "-I", "-F", "--no-color", "--no-column", "--untracked", "--no-recurse-submodules", "-f", "-")
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	policy := p.Config.Policy()
	var places []Place
	for line := range strings.Lines(string(out)) {
		f := strings.SplitN(line, "\x00", 3)
		if len(f) == 3 && policy.IsCode(f[0]) && !testcase.IsTestFile(f[0]) {
			n, _ := strconv.Atoi(f[1])
			places = append(places, Place{f[0], n, strings.TrimSpace(f[2])})
		}
	}
	return places, nil
}

// Matches counts the lines of the work tree that each pattern matches, in the code that an entry's FORBID covers.
func Matches(ctx context.Context, p *project.Project, e *entry.Entry, patterns []string) ([]int, error) {
	out, err := p.Git.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, fmt.Errorf("listing the files that FORBID covers: %w", err)
	}
	policy, covered := p.Config.Policy(), pathmatch.Files(e.Files)
	files := slices.DeleteFunc(slices.Compact(git.Fields(out)), func(file string) bool {
		return !policy.IsCode(file) || (len(e.Files) > 0 && !covered.Match(file))
	})
	counts := make([]int, len(patterns))
	for i, pattern := range patterns {
		re, err := regexp.Compile(strings.TrimSpace(pattern))
		if err != nil {
			return nil, err
		}
		perFile := make([]int, len(files))
		parallel.Runs(len(files), 1, func(n, _ int) {
			source, _ := p.Files.ReadText(files[n], maxSource) // one that cannot be read has no lines
			for line := range strings.Lines(source) {
				if re.MatchString(strings.TrimRight(line, "\r\n")) {
					perFile[n]++
				}
			}
		})
		for _, n := range perFile {
			counts[i] += n
		}
	}
	return counts, nil
}
