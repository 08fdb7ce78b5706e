package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

var reportsDir = flag.String("reports", "", "a folder with docs.jsonl and queries.jsonl, for BenchmarkSearchQuality")

type bugReport struct{ ID, Title, Text string }

type labelledQuery struct {
	Query    string
	Relevant []string
}

// BenchmarkSearchQuality logs a set of bug reports, once as errors and once as
// work notes, and asks the command line for each query's duplicates. It also
// logs the figures for each tracker, which is a report's id up to its first dash.
func BenchmarkSearchQuality(b *testing.B) {
	if *reportsDir == "" {
		b.Skip("give -reports FOLDER")
	}
	reports := readJSONLines[bugReport](b, filepath.Join(*reportsDir, "docs.jsonl"))
	queries := readJSONLines[labelledQuery](b, filepath.Join(*reportsDir, "queries.jsonl"))
	testenv.Isolate(b)

	// A hit's line tells which report it is.
	var errorLog, workLog bytes.Buffer
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for i, r := range reports {
		fmt.Fprintf(&errorLog, "[2020-01-01] AREA: %s\n  ERROR: %s\n  STATUS: OPEN.\n\n", oneLine(r.Title), oneLine(r.Text))
		if err := json.NewEncoder(&workLog).Encode(map[string]string{"id": strconv.Itoa(i), "msg": r.Title + "\n" + r.Text}); err != nil {
			b.Fatal(err)
		}
	}
	for _, log := range []struct {
		kind, file string
		data       []byte
		lines      int // of one report
	}{{"errors", "errors.txt", errorLog.Bytes(), 4}, {"notes", ".ailog", workLog.Bytes(), 1}} {
		dir := b.TempDir()
		testenv.Git(b, dir, "init", "--quiet")
		if err := os.WriteFile(filepath.Join(dir, log.file), log.data, 0o666); err != nil {
			b.Fatal(err)
		}
		for _, method := range [][]string{{"default"}, {"bm25", "--keywords"}} {
			b.Run(log.kind+"/"+method[0], func(b *testing.B) {
				ranks := map[string][]int{}
				for b.Loop() {
					clear(ranks)
					for _, q := range queries {
						rank := 1 + slices.IndexFunc(linesFound(b, dir, q.Query, method[1:]), func(line int) bool {
							return slices.Contains(q.Relevant, reports[(line-1)/log.lines].ID)
						})
						tracker, _, _ := strings.Cut(q.Relevant[0], "-")
						ranks[tracker] = append(ranks[tracker], rank)
					}
				}
				reportQuality(b, ranks)
			})
		}
	}
}

func linesFound(b *testing.B, dir, query string, flags []string) (lines []int) {
	cmd := exec.Command("errlog", slices.Concat([]string{"search", "--json", "--top", "10"}, flags, []string{"--", query})...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	var hits []struct{ Line int }
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &hits)
	}
	if err != nil {
		b.Fatalf("%q: %v", query, err)
	}
	for _, hit := range hits {
		lines = append(lines, hit.Line)
	}
	return lines
}

// reportQuality takes, by tracker, the rank of each query's first relevant hit, or 0 for none.
func reportQuality(b *testing.B, ranks map[string][]int) {
	measure := func(ranks []int) (recall, mrr float64) {
		for _, rank := range ranks {
			if rank > 0 {
				mrr += 1 / float64(rank*len(ranks))
			}
			if rank > 0 && rank <= 5 {
				recall += 1 / float64(len(ranks))
			}
		}
		return recall, mrr
	}
	for _, tracker := range slices.Sorted(maps.Keys(ranks))[:min(len(ranks), 8)] {
		recall, mrr := measure(ranks[tracker])
		b.Logf("%s, %d queries: recall@5 %.3f, MRR@10 %.3f", tracker, len(ranks[tracker]), recall, mrr)
	}
	recall, mrr := measure(slices.Concat(slices.Collect(maps.Values(ranks))...))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(recall, "recall@5")
	b.ReportMetric(mrr, "MRR@10")
}

func readJSONLines[T any](b *testing.B, path string) (values []T) {
	data, err := os.ReadFile(path)
	for dec := json.NewDecoder(bytes.NewReader(data)); err == nil && dec.More(); {
		var v T
		err = dec.Decode(&v)
		values = append(values, v)
	}
	if err != nil {
		b.Fatal(err)
	}
	return values
}
