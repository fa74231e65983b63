package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func expect(t *testing.T, calls string, patience time.Duration, verdict string) {
	t.Helper()
	said, err := check(strings.NewReader(strings.ReplaceAll(calls, ";", "\n")), patience)
	if err != nil {
		said = err.Error()
	}
	if !strings.Contains(said, verdict) {
		t.Errorf("expected %q, but got %q", verdict, said)
	}
}

func TestAcceptsWhatCanHappen(t *testing.T) {
	for name, calls := range map[string]string{
		"each kind":            "0 PUT 5 0 0 1 2; 0 INCREMENT 2 0 7 3 4; 0 SWAP 9 7 1 5 6; 0 SWAP 1 7 0 7 8; 0 GET 0 0 9 9 10",
		"a read amid a write":  "0 PUT 5 0 0 1 9; 0 GET 0 0 0 2 3; 0 GET 0 0 5 4 5",
		"a write that is late": "0 PUT 5 0 0 1 -1; 0 PUT 6 0 0 2 3; 0 GET 0 0 6 4 5; 0 GET 0 0 5 6 7",
		"one that never came":  "0 INCREMENT 5 0 0 1 -1; 0 GET 0 0 0 2 3",
		"rows apart":           "0 PUT 5 0 0 1 2; 1 GET 0 0 0 3 4",
	} {
		t.Run(name, func(t *testing.T) { expect(t, calls, time.Minute, "are linearizable") })
	}
}

func TestRejectsWhatCannot(t *testing.T) {
	for name, calls := range map[string]string{
		"a lost write":               "0 PUT 5 0 0 1 2; 0 GET 0 0 0 3 4",
		"a read that is taken back":  "0 PUT 5 0 0 1 -1; 0 GET 0 0 5 2 3; 0 GET 0 0 0 4 5",
		"a read of the future":       "0 GET 0 0 5 1 2; 0 PUT 5 0 0 3 -1",
		"an increment made twice":    "0 INCREMENT 5 0 0 1 -1; 0 GET 0 0 10 2 3",
		"two winners of a swap":      "0 SWAP 5 0 1 1 4; 0 SWAP 6 0 1 2 3",
		"a swap refused by a ghost":  "0 PUT 5 0 0 1 -1; 0 SWAP 6 0 0 2 3; 0 GET 0 0 0 4 5",
		"one bad row among the good": "0 GET 0 0 0 1 2; 1 GET 0 0 7 1 2; 2 GET 0 0 0 1 2",
	} {
		t.Run(name, func(t *testing.T) { expect(t, calls, time.Minute, "is not linearizable") })
	}
}

func TestNoVerdictIsAFailure(t *testing.T) {
	var calls strings.Builder
	for bit := 1; bit <= 50; bit++ {
		fmt.Fprintf(&calls, "0 INCREMENT %d 0 0 1 -1;", 1<<bit)
	}
	expect(t, calls.String()+"0 GET 0 0 1 2 3", time.Millisecond, "was not decided")
	expect(t, calls.String(), time.Minute, "no call was answered")
	expect(t, "0 GET 0 0", time.Minute, "is no call")
}
