//go:build bench && unix

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// vocabulary fills the {slots} of a form. Items are parted by "|", and may have slots of their own.
var vocabulary = map[string]string{
	"pkg": "auth|billing|cache|catalog|checkout|cli|config|db|deploy|email|events|feeds|gateway|geo|i18n|imports|jobs|media|metrics|" +
		"notify|orders|payroll|queue|reports|router|scheduler|search|shipping|storage|sync|tenants|uploads|users|webhooks|workers",
	"noun": "account|address|alert|archive|asset|attachment|backlog|badge|balance|batch|bucket|buffer|bundle|calendar|cart|certificate|channel|" +
		"checksum|chunk|client|cluster|column|comment|connection|cookie|counter|coupon|cursor|customer|dashboard|deadline|device|digest|draft|" +
		"endpoint|envelope|filter|folder|font|frame|handler|header|heartbeat|image|index|job|label|layout|lease|limit|listener|locale|lock|" +
		"manifest|member|message|migration|mirror|offset|order|owner|packet|page|parcel|partition|payload|permission|pipeline|plugin|policy|" +
		"pool|preview|price|profile|proxy|query|quota|range|receipt|region|replica|request|response|role|route|rule|schema|segment|sensor|" +
		"session|shard|signal|slot|snapshot|socket|stream|subscription|table|task|template|tenant|thread|thumbnail|ticket|timer|timezone|" +
		"topic|transaction|upload|vendor|version|volume|warehouse|watcher|widget|window",
	"verb": "load|parse|save|check|build|send|fetch|merge|render|update|close|open|read|write|encode|decode|validate|resolve|refresh|flush|" +
		"sort|split|retry|cancel|schedule|publish|compress|migrate|normalize|acquire|release|register|rotate|truncate|clone|expire|sign|scan",
	"adj": "empty|stale|missing|duplicate|expired|nested|shared|partial|oversized|negative|cached|default|pending|remote|unsorted|optional|" +
		"read-only|legacy|concurrent|temporary|malformed|signed|deleted|inherited|anonymous",
	"func": "{verb}_{noun}|{verb}_{noun}_{noun}|{pkg}_{verb}_{noun}",
	"when": "after a restart|under load|on the first request|at midnight UTC|on Windows|when the {noun} is {adj}|behind a proxy|in the second {noun}|" +
		"during a deploy|with two workers|on a slow network|for names such as {abroad}|once the {noun} has {n} items|in CI only",
	"abroad":  "Zoë Müller|São Paulo|Ærøskøbing|東京都|配置文件|Łódź|Пётр|İstanbul|naïve café|서울|“quoted” text|🎉 party",
	"symptom": "hangs|is lost|times out|is counted twice|leaks|comes back empty|crashes|is out of order|is never freed|goes stale|is garbled|is rejected",
	"area":    "{pkg} {noun} {symptom} in {func}|{adj} {noun} {symptom} {when}|{func} fails on {adj} {noun} ({pkg})|{pkg}: {noun} {noun} {symptom} {when}",
	"error": "the {noun} {symptom} {when}, and nothing is logged|HTTP 500 from /api/{pkg}/{noun}/{n} {when}|" +
		"Traceback (most recent call last):\n  File \"{file}\", line {n}, in {func}\n    {line}\n{exception}|{exception}|" +
		"panic: runtime error: index out of range [{n}] with length {n}\n{pkg}.{func}(0xc000{hex})|" +
		"TypeError: Cannot read properties of undefined (reading '{noun}')\n    at {func} (web/{pkg}/{noun}.js:{n}:{n})|" +
		"test_{func} fails {when}: expected {n}, got {n}|pq: duplicate key value violates unique constraint \"{noun}_{noun}_idx\"",
	"exception": "KeyError: '{noun}_{noun}'|AttributeError: 'NoneType' object has no attribute '{func}'|ValueError: {adj} {noun} in {func}|" +
		"TimeoutError: {func} took more than {n} ms|FileNotFoundError: [Errno 2] No such file or directory: '/srv/{pkg}/{noun}.json'",
	"cause": "{func} assumes that the {noun} is never {adj}|two workers {verb} the same {noun} without a lock|the {noun} is cached before {func} can {verb} it|" +
		"a {adj} {noun} is compared as text, not as a number|the {noun} is not closed when {func} raises|local time is mixed with UTC in the {noun}|" +
		"the {pkg} service renamed {noun}_{noun} in version {n}|bytes are counted where the {noun} counts characters|each retry appends to the same {noun}",
	"fix": "{verb} the {noun} before {func}|hold the {noun} lock while we {verb}|treat a {adj} {noun} as absent|{verb} each {noun} once, in {func}|" +
		"give {func} a deadline of {n} ms|copy the {noun} before we {verb} it|add test_{func} for the {adj} case",
	"rule":   "Never {verb} a {adj} {noun} outside {func}.|Always {verb} the {noun} first.|Test {pkg} with a {adj} {noun}.",
	"remark": "It shows {when}, because {cause}.|We now {fix}.|The {noun} {symptom} otherwise.|Before this, {cause}.|{rule}",
	"line": "{noun} = {func}({noun}, {n})|{noun}.{verb}({noun}_{noun}, timeout={n})|{noun}_{noun} = {noun}[\"{noun}\"] + {n}|" +
		"log.debug(\"{verb} {adj} {noun} %s\", {noun}_{noun})|assert {func}({noun}) != {n}",
}

// writer makes up text. The same seed gives the same text.
type writer struct {
	*rand.Rand
	choices map[string][]string
	files   []string
	used    map[string]bool
}

const sourceFiles = 400

func newWriter(seed uint64) *writer {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1)), choices: map[string][]string{}, used: map[string]bool{}, files: []string{probeFile}}
	for slot, items := range vocabulary {
		w.choices[slot] = strings.Split(items, "|")
	}
	for len(w.files) < sourceFiles {
		w.files = append(w.files, w.fresh("src/{pkg}/{noun}_{noun}.py"))
	}
	return w
}

// say fills a form's slots.
func (w *writer) say(form string) string {
	var b strings.Builder
	for {
		head, rest, found := strings.Cut(form, "{")
		b.WriteString(head)
		if !found {
			return b.String()
		}
		var slot string
		slot, form, _ = strings.Cut(rest, "}")
		b.WriteString(w.fill(slot))
	}
}

func (w *writer) fill(slot string) string {
	switch slot {
	case "n":
		return fmt.Sprint(2 + w.IntN(900))
	case "hex":
		return fmt.Sprintf("%06x", w.IntN(1<<24))
	case "file":
		return w.pick(w.files)
	default:
		return w.say(w.pick(w.choices[slot]))
	}
}

// pick favours early items, as real text favours some words and real bugs some files.
func (w *writer) pick(items []string) string {
	return items[min(w.IntN(len(items)), w.IntN(2*len(items)))]
}

// fresh is say, but never gives the same words twice.
func (w *writer) fresh(form string) string {
	for {
		if s := w.say(form); !w.used[s] {
			w.used[s] = true
			return s
		}
	}
}

// several fills a form from one to most times.
func (w *writer) several(form, joint string, most int) string {
	parts := make([]string, 1+w.IntN(most))
	for i := range parts {
		parts[i] = w.say(form)
	}
	return strings.Join(parts, joint)
}

func (w *writer) chance(percent int) bool { return w.IntN(100) < percent }

func (w *writer) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", w.Uint32(), w.IntN(1<<16), w.IntN(1<<12), w.IntN(1<<12), w.Uint64()>>16)
}
