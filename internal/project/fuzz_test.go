package project

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

func FuzzParse(f *testing.F) {
	f.Add("[log]\nfile = 'docs\\errors.txt'\nsplit = true\nstatuses = ['open', 'Fixed']\n[gate]\nscope = \"all-code\"\n[start]\nbudget = 900\n")
	f.Add("log = { rules = 'a/../../b', notes = '.GIT/config' }\n")
	f.Add("\xff\xfe[\x00l\x00o\x00g\x00]\x00")
	f.Fuzz(func(t *testing.T, src string) {
		c, err := ParseConfig([]byte(src))
		if err != nil {
			if !strings.HasPrefix(err.Error(), gate.SettingsFile+":") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		for _, name := range []string{c.Log.File, c.Log.Dir(), c.Log.Rules, c.Log.Notes} {
			if !safefile.Inside(filepath.FromSlash(name)) {
				t.Errorf("%q is outside the work tree", name)
			}
		}
	})
}
