// Package programs drives the server that host.py runs with gohbase, which shares no code with HBase's client.
package programs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"
)

const rowCount = 300

var (
	quorum  = os.Getenv("QUORUM")
	answers = bufio.NewScanner(os.Stdin)
	admin   = gohbase.NewAdminClient(quorum)
	ctx     = context.Background()
)

type option = func(hrpc.Call) error

// askHost returns once host.py has done what was asked.
func askHost(request string) {
	fmt.Println("@host " + request)
	if !answers.Scan() {
		panic("the host has gone")
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.500s, want %.500s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func row(number int) string { return fmt.Sprintf("r%04d", number) }

func rows(from, below int) (keys []string) {
	for number := from; number < below; number++ {
		keys = append(keys, row(number))
	}
	return keys
}

func cell(qualifier, value string) map[string]map[string][]byte {
	return map[string]map[string][]byte{"f": {qualifier: []byte(value)}}
}

func values(result *hrpc.Result) (all []string) {
	for _, cell := range result.Cells {
		all = append(all, string(cell.Value))
	}
	return all
}

// A table has the family f, three regions at first, and a client of its own.
type table struct {
	gohbase.Client
	name string
}

func newTable(t *testing.T, options ...gohbase.Option) table {
	name := strings.ReplaceAll(t.Name(), "/", "-")
	splits := hrpc.SplitKeys([][]byte{[]byte(row(100)), []byte(row(200))})
	check(admin.CreateTable(hrpc.NewCreateTable(ctx, []byte(name), map[string]map[string]string{"f": nil}, splits)))
	client := gohbase.NewClient(quorum, options...)
	t.Cleanup(client.Close)
	return table{client, name}
}

func (tb table) put(key, qualifier, value string, options ...option) {
	must(tb.Put(must(hrpc.NewPutStr(ctx, tb.name, key, cell(qualifier, value), options...))))
}

func (tb table) get(key string, options ...option) []string {
	return values(must(tb.Get(must(hrpc.NewGetStr(ctx, tb.name, key, options...)))))
}

// inEachRow makes its calls all at once, so that the client batches them.
func inEachRow(call func(key string)) {
	var calls sync.WaitGroup
	for _, key := range rows(0, rowCount) {
		calls.Add(1)
		go func(key string) {
			defer calls.Done()
			call(key)
		}(key)
	}
	calls.Wait()
}

// fill gives each row its key in f:q.
func (tb table) fill() { inEachRow(func(key string) { tb.put(key, "q", key) }) }

func (tb table) open(start, stop string, options ...option) hrpc.Scanner {
	return tb.Scan(must(hrpc.NewScanRangeStr(ctx, tb.name, start, stop, options...)))
}

func (tb table) scan(options ...option) []string { return keys(tb.open("", "", options...)) }

func keys(scanner hrpc.Scanner) (seen []string) {
	for {
		result, err := scanner.Next()
		if err == io.EOF {
			return seen
		}
		seen = append(seen, string(must(result, err).Cells[0].Row))
	}
}
