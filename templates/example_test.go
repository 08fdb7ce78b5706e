package templates_test

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/templates"
)

// A shim ends with a checksum, by which init knows that someone has edited it.
func ExampleShim() {
	shim := templates.Shim{Hook: templates.Hook{Name: "commit-msg", Command: "commit-msg"}}.String()
	fmt.Println(templates.ShimEdited(shim))
	fmt.Println(templates.ShimEdited(strings.Replace(shim, "exit 1", "exit 0", 1)))
	// Output:
	// false
	// true
}
