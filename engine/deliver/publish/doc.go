// Package publish writes a project's brief, pointers, memory log and static notes, and takes them out again without a trace.
//
// For each checkout it surveys the context files, plans which block each is to hold, and writes those that differ.
// The ledger records each write before it is made, so that removal finds it.
package publish
