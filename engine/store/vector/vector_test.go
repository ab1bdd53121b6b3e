package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCosineSurvivesPacking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for size := 20; size < 800; size += 7 {
		a, b := make([]float32, size), make([]float32, size)
		var ab, aa, bb float64
		for i := range a {
			x := random.NormFloat64()
			y := x*float64(size%3-1) + random.NormFloat64()
			a[i], b[i], ab, aa, bb = float32(x), float32(y), ab+x*y, aa+x*x, bb+y*y
		}
		if got, want := float64(Cosine(Pack(a), Pack(b))), ab/math.Sqrt(aa*bb); math.Abs(got-want) > 0.01 {
			t.Errorf("%d dimensions: %v, want %v", size, got, want)
		}
	}
	if got := Cosine(Pack([]float32{0, 0}), Pack([]float32{float32(math.NaN()), 1})); got != 0 {
		t.Errorf("vectors with no direction scored %v", got)
	}
}
