package git

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
)

const (
	// A shorter line, such as "}" or "return nil", could be anyone's.
	minLength = 10
	maxLength = 500
	// Most bounds the hashes kept of one turn or one commit.
	Most = 2000
)

// HashLine hashes a line without its white space and quotes, which formatters change.
// It reports false for a line that says nothing of who wrote it.
func HashLine[T string | []byte](line T) (uint32, bool) {
	if len(line) < minLength || len(line) > maxLength {
		return 0, false
	}
	hash := uint32(2166136261) // FNV-1a
	length := 0
	for i := range len(line) {
		if c := line[i]; c > ' ' && c != '"' && c != '\'' && c != ';' && c != ',' {
			hash = (hash ^ uint32(c)) * 16777619
			length++
		}
	}
	return hash, length >= minLength
}

// HashLines hashes the lines that begin with a diff's mark, or every line if there is no mark.
func HashLines(text, mark string) (hashes []uint32) {
	for line := range strings.SplitSeq(text, "\n") {
		line, marked := strings.CutPrefix(line, mark)
		if hash, ok := HashLine(strings.TrimRight(line, "\r")); ok && marked && (mark == "" || !strings.HasPrefix(line, mark+mark+" ")) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// Without returns those of some hashes that the others lack. It sorts the others.
func Without(hashes, others []uint32) []uint32 {
	slices.Sort(others)
	return slices.DeleteFunc(slices.Clone(hashes), func(hash uint32) bool {
		_, found := slices.BinarySearch(others, hash)
		return found
	})
}

// HashName hashes a file's name or a commit's subject, however short.
func HashName(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

// PackHashes turns hashes into bytes for the store, each once.
func PackHashes(hashes []uint32) []byte {
	packed := make([]byte, 0, 4*len(hashes))
	for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes))) {
		packed = binary.LittleEndian.AppendUint32(packed, hash)
	}
	return packed
}

// UnpackHashes undoes Pack. The hashes are in order.
func UnpackHashes(packed []byte) []uint32 {
	hashes := make([]uint32, len(packed)/4)
	for i := range hashes {
		hashes[i] = binary.LittleEndian.Uint32(packed[4*i:])
	}
	return hashes
}
