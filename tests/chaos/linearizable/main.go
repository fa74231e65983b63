// Linearizable checks that the calls on each row could have happened one at a time, each between its start and its end.
//
// Its argument is a file with a line for each call: ROW KIND ARGUMENT EXPECTED RESULT BEGAN ENDED.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
)

const (
	patiencePerRow = time.Minute
	// The end of a write that failed. It may take effect at any later time, and after the last read is as good as never.
	unknown = -1
)

type call struct {
	line                       string
	kind                       string
	argument, expected, result int64
	answered                   bool
}

// Each returns the row's next value, and what the client is told.
var kinds = map[string]func(value int64, c call) (next, result int64){
	"GET":       func(value int64, c call) (int64, int64) { return value, value },
	"PUT":       func(value int64, c call) (int64, int64) { return c.argument, 0 },
	"INCREMENT": func(value int64, c call) (int64, int64) { return value + c.argument, value + c.argument },
	"SWAP": func(value int64, c call) (int64, int64) {
		if value == c.expected {
			return c.argument, 1
		}
		return value, 0
	},
}

var model = porcupine.Model{
	Init: func() any { return int64(0) },
	Step: func(value, input, _ any) (bool, any) {
		c := input.(call)
		next, result := kinds[c.kind](value.(int64), c)
		return !c.answered || result == c.result, next
	},
	Hash: func(value any) uint64 { return uint64(value.(int64)) },
}

func read(input io.Reader) (map[int64][]porcupine.Operation, error) {
	rows := map[int64][]porcupine.Operation{}
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		var row, began, ended int64
		c := call{line: lines.Text()}
		_, err := fmt.Sscan(c.line, &row, &c.kind, &c.argument, &c.expected, &c.result, &began, &ended)
		if err != nil || kinds[c.kind] == nil {
			return nil, fmt.Errorf("%q is no call", c.line)
		}
		if c.answered = ended != unknown; !c.answered {
			ended = math.MaxInt64
		}
		rows[row] = append(rows[row], porcupine.Operation{Input: c, Call: began, Return: ended})
	}
	return rows, lines.Err()
}

// Returns a summary.
func check(input io.Reader, patience time.Duration) (string, error) {
	rows, err := read(input)
	if err != nil {
		return "", err
	}
	calls, unanswered := 0, 0
	for row, history := range rows {
		var lines strings.Builder
		for _, operation := range history {
			c := operation.Input.(call)
			fmt.Fprintln(&lines, c.line)
			if calls++; !c.answered {
				unanswered++
			}
		}
		switch porcupine.CheckOperationsTimeout(model, history, patience) {
		case porcupine.Illegal:
			return "", fmt.Errorf("%srow %d is not linearizable", &lines, row)
		case porcupine.Unknown:
			return "", fmt.Errorf("%srow %d was not decided within %v", &lines, row, patience)
		}
	}
	if calls == unanswered {
		return "", errors.New("no call was answered")
	}
	return fmt.Sprintf("%d calls on %d rows are linearizable, %d with unknown outcomes", calls, len(rows), unanswered), nil
}

func run(arguments []string) (string, error) {
	if len(arguments) != 1 {
		return "", errors.New("usage: linearizable FILE")
	}
	file, err := os.Open(arguments[0])
	if err != nil {
		return "", err
	}
	defer file.Close()
	return check(file, patiencePerRow)
}

func main() {
	summary, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(summary)
}
