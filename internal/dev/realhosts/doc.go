// Package realhosts runs the real agent hosts against a scripted model, with the
// hooks that errlog init writes. Its tests need the tag hosts: run .ci/run hosts.
package realhosts
