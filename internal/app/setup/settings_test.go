package setup

import "testing"

func TestWithLogSplits(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{"", "[log]\nsplit = true\n"},
		{"[log]\n# split = false\n", "[log]\nsplit = true\n"},
		{"[log]\r\n  split = false # why\r\n", "[log]\r\n  split = true # why\r\n"},
		{"[log]\nsplit = true", "[log]\nsplit = true"},
		{"[gate]\n[ log ] # ours\nrules = 'r'\n", "[gate]\n[ log ] # ours\nsplit = true\nrules = 'r'\n"},
		{"[gate]\nscope = 'fixes'", "[gate]\nscope = 'fixes'\n\n[log]\nsplit = true\n"},
		{"log.rules = 'r'\n", "log.split = true\nlog.rules = 'r'\n"},
		{"log.split = false\n", "log.split = true\n"},
		{"log = { rules = 'r' }\n", "log = { split = true, rules = 'r' }\n"},
	} {
		if got, err := withLog(c.src, "errors.txt", true); err != nil || got != c.want {
			t.Errorf("withLog(%q) = %q, %v; want %q", c.src, got, err, c.want)
		}
	}
}
