// Prints a Go coverage profile as LCOV. The profile names files by import path, and has no functions.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type block struct{ startLine, startColumn, endLine, endColumn, statements, count int }

func (b block) holds(at token.Position) bool {
	return (at.Line > b.startLine || at.Line == b.startLine && at.Column >= b.startColumn) &&
		(at.Line < b.endLine || at.Line == b.endLine && at.Column < b.endColumn)
}

func main() {
	blocks := map[string][]block{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		line, b := lines.Text(), block{}
		colon := strings.LastIndex(line, ":")
		fields := []any{&b.startLine, &b.startColumn, &b.endLine, &b.endColumn, &b.statements, &b.count}
		if _, err := fmt.Sscanf(line[colon+1:], "%d.%d,%d.%d %d %d", fields...); err == nil {
			blocks[line[:colon]] = append(blocks[line[:colon]], b)
		}
	}
	modules := findModules()
	for name, ofFile := range blocks {
		for module := filepath.Dir(name); module != "." && !filepath.IsAbs(name); module = filepath.Dir(module) {
			if folder, found := modules[module]; found {
				name = folder + name[len(module):]
			}
		}
		printFile(name, ofFile)
	}
}

// The folder of each module, by its import path. The copy of the repository lies beside the recipe.
func findModules() map[string]string {
	modules, declaration := map[string]string{}, regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	filepath.WalkDir(filepath.Dir(os.Getenv("RECIPE_DIR")), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "go.mod" {
			text, _ := os.ReadFile(path)
			if found := declaration.FindSubmatch(text); found != nil {
				modules[string(found[1])] = filepath.Dir(path)
			}
		}
		return nil
	})
	return modules
}

func printFile(name string, blocks []block) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("SF:%s\n", name)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			first, last, title := positions.Position(node.Pos()).Line, positions.Position(node.End()).Line, node.Name.Name
			if node.Recv != nil {
				title = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "." + title
			}
			hits := 0
			for _, b := range blocks {
				if b.startLine >= first && b.endLine <= last {
					hits |= b.count
				}
			}
			fmt.Printf("FNL:%d,%d,%d\nFNA:%d,%d,%s\n", node.Pos(), first, last, node.Pos(), hits, title)
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			at := positions.Position(node.Pos())
			for _, b := range blocks {
				if b.holds(at) {
					fmt.Printf("DA:%d,%d\n", at.Line, b.count)
				}
			}
		}
		return true
	})
	fmt.Println("end_of_record")
}
