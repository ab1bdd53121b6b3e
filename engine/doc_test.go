package engine_test

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"testing"
)

func TestEachGroupSaysWhatItOwns(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if !folder.IsDir() || folder.Name() == "testdata" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder.Name(), "doc.go"), nil, parser.ParseComments)
		if err != nil {
			t.Error(err)
		} else if file.Doc == nil {
			t.Errorf("%s/doc.go has no package comment", folder.Name())
		}
	}
}
