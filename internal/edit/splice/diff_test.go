package splice

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

func TestTheEditsGiveTheNewText(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "\n", "d"}), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(lines.Draw(t, "before"), ""), strings.Join(lines.Draw(t, "after"), "")
		if got := Apply(before, Between(before, after)); got != after {
			t.Fatalf("got %q", got)
		}
	})
}

func TestManyChangesStayApart(t *testing.T) {
	var before, after strings.Builder
	for i := range 500 {
		fmt.Fprintf(&before, "kept %d\nold %d\n\n", i, i)
		fmt.Fprintf(&after, "kept %d\nnew %d\n\n\n", i, i)
	}
	for _, e := range Between(before.String(), after.String()) {
		if strings.Contains(e.New, "kept") {
			t.Fatalf("an edit of %d bytes has unchanged lines", len(e.New))
		}
	}
}
