// Package bom drops the byte order mark that some editors and shells put before UTF-8 text.
package bom

// Mark is the byte order mark in UTF-8.
const Mark = "\uFEFF"

// Trim returns text without a leading mark.
func Trim[T string | []byte](text T) T {
	if len(text) >= len(Mark) && string(text[:len(Mark)]) == Mark {
		return text[len(Mark):]
	}
	return text
}
