// Package faults tests the built program under bad conditions: kills, full disks,
// read-only files, writers that meet, a silent terminal and input at its limits.
// The tests need Linux, and the build tag faults.
package faults
