// Package projectdir reads and writes inside a project's folder without damaging the user's files.
//
// An edit is atomic, cannot be led out of the folder by a link, and is made again if someone else writes meanwhile.
// A block is our text between two marker lines in a file that may be the user's. Our own folder is .membridge/.
package projectdir
