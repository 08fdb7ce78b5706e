package lessons

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

func day(n int) string { return time.Date(2027, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

// groupsOf names entries by the label that stands in place of their date.
func groupsOf(entries []*entry.Values) []string {
	var groups []string
	for _, l := range Find(entries) {
		var labels []string
		for _, e := range entries {
			if slices.Contains(l.Entries, e.ID()) {
				labels = append(labels, e.Date)
			}
		}
		groups = append(groups, strings.Join(labels, " "))
	}
	slices.Sort(groups)
	return groups
}

var shop = []*entry.Values{
	{Date: "tz1", Area: "report skips a day", Cause: "a naive datetime in local time is compared with UTC", Fix: "convert to UTC first"},
	{Date: "tz2", Area: "reminders fire early", Cause: "the scheduler stores local time, but the worker reads it as UTC", Fix: "store UTC"},
	{Date: "tz3", Area: "coupon expires too soon", Cause: "naive datetimes have no time zone, so UTC was assumed", Fix: "pending"},
	{Date: "pool1", Area: "checkout hangs", Cause: "connections are never returned to the pool after an exception", Fix: "close in finally"},
	{Date: "pool2", Area: "export times out", Cause: "an early return leaks a connection, until the pool is exhausted"},
	{Date: "hang", Area: "checkout hangs again", Cause: "the payment provider's DNS record pointed at a retired host"},
	{Date: "cache", Area: "old prices", Cause: "stale cache"},
	{Date: "lock", Area: "deploy refuses", Cause: "stale lock"},
	{Date: "open1", Area: "login is slow", Cause: "unknown"},
	{Date: "open2", Area: "logout is slow", Cause: "unknown"},
	{Date: "zh1", Area: "导入失败", Cause: "文件编码不是预期的格式"},
	{Date: "zh2", Area: "报表乱码", Cause: "读取时文件编码格式错误"},
}

func TestGroupsFollowCausesNotSymptoms(t *testing.T) {
	if got, want := groupsOf(shop), []string{"pool1 pool2", "tz1 tz2 tz3", "zh1 zh2"}; !slices.Equal(got, want) {
		t.Errorf("groups = %q, want %q", got, want)
	}
}

func TestAnEntryWithTwoCausesChainsNothing(t *testing.T) {
	bridge := &entry.Values{Date: "both", Cause: shop[0].Cause + " and " + shop[3].Cause}
	for _, g := range groupsOf(append(slices.Clone(shop), bridge)) {
		if strings.Contains(g, "pool") && strings.Contains(g, "tz") {
			t.Errorf("chained: %s", g)
		}
	}
}

func TestOrderOfEntriesDoesNotMatter(t *testing.T) {
	want := Find(shop)
	rapid.Check(t, func(t *rapid.T) {
		if got := Find(rapid.Permutation(shop).Draw(t, "order")); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRankAndWording(t *testing.T) {
	const rounding = "each line is rounded before the sum"
	log := []*entry.Values{
		{Date: day(-900), Area: "disk", Cause: "logs fill the volume", Seen: []string{day(-899)}},
		{Date: day(0), Area: "typo", Cause: "a misspelt key"},
		{Date: day(0), Area: "migration", Cause: "table locked", Lesson: "Add indexes\nconcurrently"},
		{Date: day(-9), Area: "total", Cause: rounding, Fix: "round once", Files: []string{"a.go", "b.go"}},
		{Date: day(-2), Area: "tax", Cause: rounding, Fix: "(pending)", Files: []string{"b.go"}},
	}
	var all string
	for i, l := range Find(log) {
		all += l.Text(i + 1)
	}
	want := fmt.Sprintf(`1. total (2 times, last 2026-12-30)
   Lesson: Watch for this: each line is rounded before the sum. What worked: round once.
   Files: b.go, a.go
   Entries: %s, %s
2. migration (1 time, last 2027-01-01)
   Lesson: Add indexes concurrently.
   Entries: %s
3. disk (2 times, last 2024-07-16)
   Lesson: Watch for this: logs fill the volume. No fix is logged yet.
   Entries: %s
`, log[4].ID(), log[3].ID(), log[2].ID(), log[0].ID())
	if all != want {
		t.Errorf("got\n%s", all)
	}
}

func TestFeaturesAndChoresAreNoLessons(t *testing.T) {
	const cause = "the table of options was edited by hand and drifted"
	for _, c := range []struct {
		area, cause, lesson string
		want                int
	}{
		{"docs: options", cause, "", 0},
		{"README is out of date", cause, "", 0},
		{"export to CSV", "an export command was never implemented", "", 0},
		{"installer", "no single installer existed for the hooks", "", 0},
		{"README is out of date", cause, "Generate the table.", 1},
		{"feature flags are ignored", cause, "", 1},
	} {
		log := []*entry.Values{
			{Date: day(0), Area: c.area, Cause: c.cause, Lesson: c.lesson},
			{Date: day(1), Area: c.area + " again", Cause: c.cause, Lesson: c.lesson},
		}
		if got := Find(log); len(got) != c.want {
			t.Errorf("%s: got %v", c.area, got)
		}
	}
}

func TestHabitsRankAboveGuardedBugs(t *testing.T) {
	var titles []string
	for _, l := range Find([]*entry.Values{
		{Date: day(2), Area: "guarded", Cause: "an index is off by one", Lesson: "Count from zero.", Status: entry.Fixed, Test: []string{"a_test.go::TestA"}},
		{Date: day(1), Area: "bug", Cause: "the sum overflows", Lesson: "Use 64 bits.", Status: entry.Fixed},
		{Date: day(-200), Area: "habit", Cause: "status is reserved in zsh", Lesson: "Call it code.", Status: entry.Fixed},
	}) {
		titles = append(titles, l.Title)
	}
	if want := []string{"habit", "bug", "guarded"}; !slices.Equal(titles, want) {
		t.Errorf("got %q, want %q", titles, want)
	}
}

func TestAnEntryWithNoCauseGoesByItsSymptom(t *testing.T) {
	const unknown = "not recorded"
	found := Find([]*entry.Values{
		{Date: day(0), Area: "tests", Error: "pytest ran from the wrong folder and found no package.\nexit 4", Cause: unknown, Fix: "Reran. Suggested: Run it in backend/."},
		{Date: day(1), Area: "coverage", Error: "pytest found no package when run from the wrong folder", Cause: unknown},
		{Date: day(2), Area: "deploy", Error: "the registry refused the image", Cause: unknown},
	})
	const want = "Watch for this: pytest ran from the wrong folder and found no package. Suggested: Run it in backend/."
	if len(found) != 1 || found[0].Times != 2 || found[0].Lesson != want {
		t.Errorf("got %+v", found)
	}
}

func TestNoSentenceIsCut(t *testing.T) {
	e := &entry.Values{Date: day(0), Area: "a"}
	long := strings.Repeat("and so, on ", 20) + "it goes."
	for value, want := range map[string]string{
		"It is short. " + long:                     "It is short.",
		long + " More.":                            long,
		"Use a lock, e.g. `a. b` (or. c). " + long: "Use a lock, e.g. `a. b` (or. c).",
		"编码错误。" + long:                             "编码错误。",
		strings.Repeat("word ", 100):               "see errlog show " + e.ID() + ".",
	} {
		if got := gist(value, e); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if shown := (Lesson{Lesson: strings.Repeat(long+" ", 9)}).Text(1); !strings.Contains(shown, "it goes.\n") {
		t.Errorf("got %s", shown)
	}
}

// planted makes a log in which entry i has cause i%causes, amid words of chance.
func planted(entries, causes int) []*entry.Values {
	rng := rand.New(rand.NewPCG(1, 2))
	noise := rand.NewZipf(rng, 1.1, 5, 20000)
	word := func(n uint64) string {
		return strings.Map(func(r rune) rune { return rune("bcfghjkmpq"[r-'0']) }, fmt.Sprint(n+1000)) + " "
	}
	chance := func(n int) (s string) {
		for range n {
			s += word(noise.Uint64())
		}
		return s
	}
	log := make([]*entry.Values, entries)
	for i := range log {
		e := &entry.Values{Date: day(i / 50), Area: chance(4), Error: chance(10), Cause: chance(3), Fix: chance(8)}
		for w := range 7 {
			e.Cause += word(uint64(30000 + i%causes*7 + w))
		}
		log[i] = e
	}
	return log
}

func TestEachPlantedCauseIsOneLesson(t *testing.T) {
	for _, causes := range []int{20, 500} {
		found := Find(planted(2000, causes))
		if len(found) != causes {
			t.Errorf("%d causes gave %d lessons", causes, len(found))
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, n := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			log := planted(n, n/10)
			for b.Loop() {
				Find(log)
			}
		})
	}
}
