// Package vector keeps embeddings in a byte a dimension, and compares them.
package vector

/*
#cgo CFLAGS: -O3
#cgo noescape dot
#cgo nocallback dot
#include <stddef.h>
#include <stdint.h>

// In C, since its compilers turn this loop into vector instructions and Go's does not.
static int32_t dot(const int8_t *a, const int8_t *b, size_t n) {
	int32_t sum = 0;
	for (size_t i = 0; i < n; i++) sum += (int16_t)(a[i] * b[i]);
	return sum;
}
*/
import "C"

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// header is the float32 that scales a packed vector's bytes back to unit length.
const header = 4

// Pack quantises a vector to int8. One that has no direction packs to zeros, which match nothing.
func Pack(values []float32) []byte {
	packed := make([]byte, header+len(values))
	var largest, squares float64
	for _, v := range values {
		largest = max(largest, math.Abs(float64(v)))
	}
	if largest == 0 || math.IsInf(largest, 0) || math.IsNaN(largest) {
		return packed
	}
	for i, v := range values {
		level := math.Round(float64(v) / largest * 127)
		packed[header+i], squares = byte(int8(level)), squares+level*level
	}
	binary.LittleEndian.PutUint32(packed, math.Float32bits(float32(1/math.Sqrt(squares))))
	return packed
}

func scale(packed []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(packed)) }

// Cosine compares two packed vectors of one length.
func Cosine(a, b []byte) float32 {
	both := scale(a) * scale(b)
	if both == 0 {
		return 0
	}
	return float32(C.dot((*C.int8_t)(unsafe.Pointer(&a[header])), (*C.int8_t)(unsafe.Pointer(&b[:len(a)][header])), C.size_t(len(a)-header))) * both
}
