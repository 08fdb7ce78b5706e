package entry

import (
	"encoding/json"
	"reflect"
	"testing"
)

// TestSpecsCoverValues keeps the table and the struct in step.
func TestSpecsCoverValues(t *testing.T) {
	v := Values{Date: "2027-01-02"}
	want := map[string]any{"date": v.Date}
	for _, s := range Specs() {
		if s.List != nil {
			*s.List(&v), want[s.Key()] = []string{s.Name}, []any{s.Name}
		} else {
			*s.Text(&v), want[s.Key()] = s.Name, s.Name
		}
	}
	data, _ := json.Marshal(v)
	var got map[string]any
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the JSON is %s, want %v", data, want)
	}
	if read := Parse("", v.Format("\n")).Entries[0].Values; !reflect.DeepEqual(read, v) {
		t.Errorf("read back %+v, want %+v", read, v)
	}
}
