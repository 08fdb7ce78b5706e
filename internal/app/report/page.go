package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// page is what the template is given.
type page struct {
	*Report
	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Tree       node
	Series     []series
	Exemptions []string
	OldDays    int
}

// folded is a list with its tail apart, to be shown on request.
type folded struct{ Head, Tail []*Row }

// WriteHTML writes the report as one page that loads nothing from elsewhere.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"number": number,
		"plural": plural,
		"count":  func(n int, one, many string) string { return number(n) + " " + plural(n, one, many) },
		"pc":     func(f float64) string { return strconv.FormatFloat(f, 'f', 2, 64) + "%" },
		"whole":  wholePercent,
		"short":  func(id string) string { return id[:min(len(id), 8)] },
		"fold": func(rows []*Row) folded {
			n := min(len(rows), maxListed)
			return folded{rows[:n], rows[n:]}
		},
		"share": func(name, meaning, class string, n, total int) share {
			return share{name, meaning, class, n, percent(n, total)}
		},
	}).Parse(pageHTML)
	if err != nil {
		return fmt.Errorf("cannot read the report's template: %w", err)
	}
	hash := sha256.Sum256([]byte(pageJS))
	exemptions := exemptionsIn(r.Months)
	return t.Execute(w, page{
		Report: r, Style: template.CSS(pageCSS), Script: template.JS(pageJS), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Tree: nodeOf(r.HotSpots, "", new(int)), Series: seriesOf(r.Months, exemptions), Exemptions: exemptions, OldDays: OldDays,
	})
}

// wholePercent never rounds a part down to nothing, or up to everything.
func wholePercent(f float64) string {
	switch {
	case f > 0 && f < 1:
		return "<1%"
	case f > 99 && f < 100:
		return ">99%"
	}
	return strconv.FormatFloat(f, 'f', 0, 64) + "%"
}

// ByRule splits the stopped commits by the rule that stopped them.
func (p page) ByRule() []Activity {
	rules := map[string][]Stop{}
	for _, s := range p.Activity.Stopped {
		rules[s.Rule] = append(rules[s.Rule], s)
	}
	var split []Activity
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		split = append(split, Activity{Stopped: rules[rule]})
	}
	return split
}

// Statuses lists those that the table has.
func (p page) Statuses() []string {
	statuses := map[string]bool{}
	for _, r := range p.Entries {
		statuses[r.Status] = true
	}
	return slices.Sorted(maps.Keys(statuses))
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
