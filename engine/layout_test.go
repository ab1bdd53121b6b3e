package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "membridge/engine/store/storetest"
)

// layers lists the engine's packages. Each may import only those in earlier rows, and leaf packages, which import none.
var layers = [][]string{
	{"core"},
	{"projects"},
	{"notebook"},
	{"ingest", "tasks"},
	{"recall"},
	{"handoff", "publish", "mirror"},
	{"pipeline"},
	{"teamsync", "models", "setup"},
	{"hookrun", "daemon"},
}

// layerOf is the row of a path under the engine's folder, or -1 for a leaf.
func layerOf(name string) int {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "internal/"), "/")
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

// sourcesUnder parses the Go files under a folder, but for tests.
func sourcesUnder(root string) map[string]*ast.File {
	files := map[string]*ast.File{}
	Check(filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			files[filepath.ToSlash(name)] = Must(parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution))
		}
		return err
	}))
	return files
}

func TestPackagesImportOnlyEarlierLayers(t *testing.T) {
	for name, file := range sourcesUnder("internal") {
		if path.Dir(name) == "internal/core/coretest" {
			continue
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(Must(strconv.Unquote(spec.Path.Value)), "membridge/engine/")
			if ours && layerOf(imported) >= 0 && layerOf(imported) >= layerOf(name) {
				t.Errorf("%s imports %s, which is not in an earlier layer", name, imported)
			}
		}
	}
}

func TestNoStructEmbedsTheEngineOrItsEnvironment(t *testing.T) {
	for name, file := range sourcesUnder(".") {
		for node := range ast.Preorder(file) {
			structure, ok := node.(*ast.StructType)
			if !ok {
				continue
			}
			for _, field := range structure.Fields.List {
				if embedded := typeName(field.Type); field.Names == nil && (embedded == "Engine" || embedded == "Env") {
					t.Errorf("a struct in %s embeds %s", name, embedded)
				}
			}
		}
	}
}

func typeName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.Ident:
		return expr.Name
	}
	return ""
}
