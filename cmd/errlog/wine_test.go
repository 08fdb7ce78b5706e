//go:build wine && windows

package main

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call by which os.RemoveAll deletes, and refuses it in a way
// that Go does not expect. Go's own tests have this switch for the older call.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
