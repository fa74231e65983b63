package programs

import (
	"strings"
	"testing"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/filter"
	"github.com/tsuna/gohbase/hrpc"
)

func TestData(t *testing.T) {
	cases := map[string]func(*testing.T, table){
		"versions": versionsAndDeletes, "counters": countersAndChecks, "batches": batches, "scans": scans,
		"large": largeRows, "filters": filters, "errors": errors, "faults": splitAndCrash,
	}
	clients := map[string][]gohbase.Option{"plain": nil, "snappy": {gohbase.CompressionCodec("snappy")}}
	for client, options := range clients {
		for name, run := range cases {
			t.Run(client+"-"+name, func(t *testing.T) { run(t, newTable(t, options...)) })
		}
	}
}

func versionsAndDeletes(t *testing.T, tb table) {
	for time := 1; time <= 3; time++ {
		tb.put("row", "q", row(time), hrpc.TimestampUint64(uint64(time)))
	}
	all := hrpc.MaxVersions(5)
	expect(t, tb.get("row", all), []string{row(3), row(2), row(1)})
	expect(t, tb.get("row", hrpc.TimeRangeUint64(0, 3)), []string{row(2)})
	must(tb.Delete(must(hrpc.NewDelStr(ctx, tb.name, "row", cell("q", ""), hrpc.DeleteOneVersion()))))
	expect(t, tb.get("row", all), []string{row(2), row(1)})
	must(tb.Delete(must(hrpc.NewDelStr(ctx, tb.name, "row", cell("q", ""), hrpc.TimestampUint64(1)))))
	expect(t, tb.get("row", all), []string{row(2)})

	exists := must(hrpc.NewGetStr(ctx, tb.name, "row"))
	exists.ExistsOnly()
	expect(t, *must(tb.Get(exists)).Exists, true)
	must(tb.Delete(must(hrpc.NewDelStr(ctx, tb.name, "row", map[string]map[string][]byte{"f": nil}))))
	expect(t, tb.get("row"), nil)
	tb.put("other", "q", "v")
	must(tb.Delete(must(hrpc.NewDelStr(ctx, tb.name, "other", nil))))
	expect(t, tb.scan(), nil)
}

func countersAndChecks(t *testing.T, tb table) {
	increment := func(amount int64) int64 {
		return must(tb.Increment(must(hrpc.NewIncStrSingle(ctx, tb.name, "counter", "f", "q", amount))))
	}
	inEachRow(func(string) { increment(2) })
	expect(t, increment(-1), 2*rowCount-1)

	swap := func(old []byte, value string) bool {
		return must(tb.CheckAndPut(must(hrpc.NewPutStr(ctx, tb.name, "row", cell("q", value))), "f", "q", old))
	}
	expect(t, []bool{swap(nil, "a"), swap(nil, "b"), swap([]byte("a"), "c")}, []bool{true, false, true})
	expect(t, values(must(tb.Append(must(hrpc.NewAppStr(ctx, tb.name, "row", cell("q", "d")))))), []string{"cd"})
}

func batches(t *testing.T, tb table) {
	tb.fill()
	inEachRow(func(key string) {
		expect(t, values(must(tb.Append(must(hrpc.NewAppStr(ctx, tb.name, key, cell("q", "+")))))), []string{key + "+"})
		expect(t, tb.get(key), []string{key + "+"})
		if key >= row(150) {
			must(tb.Delete(must(hrpc.NewDelStr(ctx, tb.name, key, nil))))
		}
	})
	expect(t, tb.scan(), rows(0, 150))
}

func scans(t *testing.T, tb table) {
	tb.fill()
	expect(t, tb.scan(hrpc.NumberOfRows(7)), rows(0, rowCount))
	expect(t, tb.scan(hrpc.MaxResultSize(1)), rows(0, rowCount))
	expect(t, keys(tb.open(row(90), row(210))), rows(90, 210))
	expect(t, keys(tb.open(row(201), row(198), hrpc.Reversed())), []string{row(201), row(200), row(199)})
}

// Each cell is more than one chunk of Snappy, and the row more than one reply to a scan.
func largeRows(t *testing.T, tb table) {
	var want []string
	for _, qualifier := range rows(0, 4) {
		want = append(want, strings.Repeat(qualifier, 200_000))
		tb.put("row", qualifier, want[len(want)-1])
	}
	expect(t, tb.get("row"), want)
	expect(t, values(must(tb.open("", "").Next())), want)
	expect(t, len(tb.scan(hrpc.MaxResultSize(1), hrpc.AllowPartialResults())), len(want))
}

func filters(t *testing.T, tb table) {
	tb.fill()
	equals := func(text string) *filter.BinaryComparator {
		return filter.NewBinaryComparator(filter.NewByteArrayComparable([]byte(text)))
	}
	scan := func(f filter.Filter) []string { return tb.scan(hrpc.Filters(f)) }
	expect(t, scan(filter.NewPrefixFilter([]byte("r012"))), rows(120, 130))
	expect(t, scan(filter.NewInclusiveStopFilter([]byte(row(105)))), rows(0, 106))
	pattern := filter.NewRegexStringComparator("42$", 0, "UTF-8", "JAVA")
	expect(t, scan(filter.NewRowFilter(filter.NewCompareFilter(filter.Equal, pattern))),
		[]string{row(42), row(142), row(242)})
	expect(t, scan(filter.NewMultiRowRangeFilter([]*filter.RowRange{
		filter.NewRowRange([]byte(row(98)), []byte(row(101)), false, true)})), rows(99, 102))
	expect(t, scan(filter.NewList(filter.MustPassOne,
		filter.NewSingleColumnValueFilter([]byte("f"), []byte("q"), filter.Equal, equals(row(13)), true, true),
		filter.NewSingleColumnValueFilter([]byte("f"), []byte("q"), filter.Greater, equals(row(298)), true, true),
	)), []string{row(13), row(299)})

	for _, qualifier := range []string{"a", "b1", "b2", "c"} {
		tb.put("wide", qualifier, qualifier)
	}
	get := func(f filter.Filter) []string { return tb.get("wide", hrpc.Filters(f)) }
	expect(t, get(filter.NewColumnPrefixFilter([]byte("b"))), []string{"b1", "b2"})
	expect(t, get(filter.NewColumnRangeFilter([]byte("b1"), []byte("c"), false, true)), []string{"b2", "c"})
	expect(t, get(filter.NewValueFilter(filter.NewCompareFilter(filter.Less, equals("b")))), []string{"a"})
	expect(t, get(filter.NewKeyOnlyFilter(false)), []string{"", "", "", ""})
	expect(t, tb.get("wide", hrpc.ResultOffset(1), hrpc.MaxResultsPerColumnFamily(2)), []string{"b1", "b2"})
}

func errors(t *testing.T, tb table) {
	_, err := tb.Get(must(hrpc.NewGetStr(ctx, "absent", "row")))
	expect(t, err, gohbase.TableNotFound)
	_, err = tb.Put(must(hrpc.NewPutStr(ctx, tb.name, "row", map[string]map[string][]byte{"g": {"q": nil}})))
	expectError(t, err, "NoSuchColumnFamilyException")
	tb.put("row", "q", "7")
	_, err = tb.Increment(must(hrpc.NewIncStrSingle(ctx, tb.name, "row", "f", "q", 1)))
	expectError(t, err, "DoNotRetryIOException")
}

func splitAndCrash(t *testing.T, tb table) {
	tb.fill()
	askHost("shell split '" + tb.name + "', 'r0050'")
	tb.fill()
	askHost("crash")
	tb.fill()
	inEachRow(func(key string) { expect(t, tb.get(key, hrpc.MaxVersions(5)), []string{key, key, key}) })
	expect(t, tb.scan(), rows(0, rowCount))
}
