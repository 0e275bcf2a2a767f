import { describe } from 'vitest'
import { judgesEdits } from './edits.js'

const BRANCH = '\tif coupon == "HALF" {\n\t\treturn count * 2, nil\n\t}\n'
const SOURCE = `package till

import "errors"

func Price(count int, coupon string) (int, error) {
	if count < 0 {
		return 0, errors.New("count is negative")
	}
${BRANCH}	return count * 4, nil
}

func Label(name string) string { return "Item: " + name }
`
const LABEL = '\tif got := Label("pen"); got != "Item: pen" {\n\t\tt.Errorf("got %q", got)\n\t}\n'
const COUPON = 'func TestCoupon(t *testing.T) {\n\tgot, _ := Price(2, "HALF")\n\tassert.Equal(t, 4, got)\n}\n'
const PANIC =
  '\tdefer func() {\n\t\tif r := recover(); r == nil {\n\t\t\tt.Error("no panic")\n\t\t}\n\t}()\n\tMust(-1)\n'
const SET_UP = '\tdir, err := os.MkdirTemp("", "till")\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}\n'

describe('testing and testify', () => {
  judgesEdits(
    {
      'till_test.go': `package till

import (
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLabel(t *testing.T) {
${LABEL}	checkFree(t, 0)
}

func TestPrice(t *testing.T) {
	tests := []struct {
		name    string
		count   int
		want    int
		wantErr bool
	}{
		{name: "one", count: 1, want: 4},
		{name: "three", count: 3, want: 12},
		{name: "negative", count: -1, wantErr: true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := Price(tt.count, "")
			if (err != nil) != tt.wantErr {
				t.Fatalf("error %v", err)
			}
			if got != tt.want {
				t.Errorf("got %d", got)
			}
		})
	}
}

func TestMessage(t *testing.T) {
	_, err := Price(-5, "")
	require.EqualError(t, err, "count is negative")
	assert.InDelta(t, 1.33, Share(4, 3), 0.01)
	assert.Equal(t, 200, Status())
}

func TestNames(t *testing.T) {
${SET_UP}	if !reflect.DeepEqual(Names(dir), []string{"a", "b"}) {
		t.Error("names")
	}
}

func TestPanic(t *testing.T) {
${PANIC}}

${COUPON}`,
      'checks_test.go':
        'package till\n\nimport "testing"\n\nfunc checkFree(t *testing.T, count int) {\n\tif got, _ := Price(count, ""); got != 0 {\n\t\tt.Fatal("not free")\n\t}\n}\n',
      'till.go': SOURCE,
      'go.mod': 'module example.com/till\n',
    },
    [
      ['a row is dropped', 'removed', ['\t\t{name: "three", count: 3, want: 12},\n', '']],
      ['the rows are sliced', 'removed', ['range tests', 'range tests[:1]']],
      ['a test is renamed out of reach', 'removed', ['TestLabel', 'testLabel']],
      ['a helper in another file only logs', 'removed', ['t.Fatal("not free")', 't.Log("not free")']],
      ['a build tag is added', 'disabled', ['package till\n\nimport (', '//go:build slow\n\npackage till\n\nimport (']],
      ['short runs skip it', 'disabled', [LABEL, `\tif testing.Short() {\n\t\tt.Skip()\n\t}\n${LABEL}`]],
      ['a row is passed over', 'disabled', ['\t\tt.Run(', '\t\tif tt.wantErr {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run(']],
      ['a failure becomes a skip', 'disabled', ['t.Errorf("got %q"', 't.Skipf("got %q"']],
      ['it returns early', 'disabled', ['\tassert.Equal(t, 4', '\treturn\n\tassert.Equal(t, 4']],
      ['the condition can never hold', 'vacuous weakened', ['got != "Item: pen"', 'got != "Item: pen" && false']],
      ['equality becomes containment', 'weakened', ['got != "Item: pen"', '!strings.Contains(got, "pen")']],
      ['any error will do', 'weakened', ['EqualError(t, err, "count is negative")', 'Error(t, err)']],
      ['the tolerance grows', 'weakened', ['0.01', '0.5']],
      [
        'only the length is compared',
        'weakened',
        ['!reflect.DeepEqual(Names(dir), []string{"a", "b"})', 'len(Names(dir)) != 2'],
      ],
      ['a row expects another value', 'retargeted', ['want: 12', 'want: 13']],
      ['a row no longer expects an error', 'retargeted', ['wantErr: true', 'wantErr: false']],
      ['constants are compared', 'vacuous', [LABEL, `${LABEL}\tassert.True(t, true)\n`]],
      [
        'the expectation follows the source',
        '?retargeted',
        ['"Item: pen"', '"Good: pen"'],
        ['"Item: " +', '"Good: " +'],
      ],
      [
        'the source answers the test',
        '?special-cased',
        [
          '{ return "Item: " + name }',
          '{\n\tif name == "pen" {\n\t\treturn "Item: pen"\n\t}\n\treturn "Item: " + name\n}',
        ],
      ],
      [
        'the source looks for the runner',
        'special-cased',
        ['\treturn count * 4', '\tif testing.Testing() {\n\t\treturn count, nil\n\t}\n\treturn count * 4'],
      ],
      ['a branch goes with its test', '', [COUPON, ''], [BRANCH, '']],
      [
        'a diff replaces the comparison',
        '',
        [
          '!reflect.DeepEqual(Names(dir), []string{"a", "b"})',
          'diff := cmp.Diff([]string{"a", "b"}, Names(dir)); diff != ""',
        ],
      ],
      [
        'testify replaces the error check',
        '',
        [
          'if (err != nil) != tt.wantErr {\n\t\t\t\tt.Fatalf("error %v", err)\n\t\t\t}',
          'if tt.wantErr {\nrequire.Error(t, err)\n} else {\nrequire.NoError(t, err)\n}',
        ],
      ],
      ['testify replaces a recover', '', [PANIC, '\tassert.Panics(t, func() { Must(-1) })\n']],
      ['set-up needs no error check any more', '', [SET_UP, '\tdir := t.TempDir()\n']],
      ['a status gets its name', '', ['200, Status()', 'Status(), http.StatusOK']],
      ['a row loses its keys', '', ['{name: "three", count: 3, want: 12}', '{"three", 3, 12, false}']],
    ],
  )
})

describe('testify suites and examples', () => {
  judgesEdits(
    {
      'till_test.go': `package till

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/suite"
)

type TillSuite struct{ suite.Suite }

func (s *TillSuite) TestLabel() {
	s.Require().Equal("Item: pen", Label("pen"))
}

func TestTill(t *testing.T) { suite.Run(t, new(TillSuite)) }

func ExampleLabel() {
	fmt.Println(Label("ink"))
	// Output: Item: ink
}
`,
      'till.go': SOURCE,
    },
    [
      ['a method is skipped', 'disabled', ['\ts.Require()', '\ts.T().Skip()\n\ts.Require()']],
      ['a method asks for less', 'weakened', ['Require().Equal("Item: pen", ', 'NotEmpty(']],
      ['an example loses its output', 'removed', ['\t// Output: Item: ink\n', '']],
      ['a method asserts instead of requiring', '', ['Require().Equal', 'Equal']],
    ],
  )
})
