package lang

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAQuotationIsFoundWithItsSentences(t *testing.T) {
	for _, c := range [][4]string{
		{"Fine.\r\nNever  **push** to main, e.g. at night. Go on", "push to MAIN", "push** to main", "Never  **push** to main, e.g. at night."},
		{"好的。以后不要用 npm 安装。继续", "用 npm 安装", "用 npm 安装", "以后不要用 npm 安装。"},
		{"Use repush here", "push here", "", ""},
	} {
		found, _ := FindQuote(c[0], c[1])
		if found.Text != c[2] || found.Whole != c[3] {
			t.Errorf("%q: got %+v", c[1], found)
		}
	}
}

func TestWhatIsFoundIsAlwaysInTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"never ", "İstanbul ", "推送", ". ", "\n", "。", "e.g. ", "`x` ", "\xff", "!? "}
	for range 2000 {
		var parts []string
		for range 12 {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(parts, "")
		found, ok := FindQuote(text, strings.Join(parts[3:8], ""))
		if ok && (!strings.Contains(text, found.Whole) || !strings.Contains(found.Whole, found.Text) || len(found.Sentences) == 0) {
			t.Fatalf("%q: got %+v", text, found)
		}
	}
}
