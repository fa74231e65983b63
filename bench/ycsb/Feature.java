package kasatka.bench;

import static kasatka.bench.Events.BODIES;
import static kasatka.bench.Events.DATA;
import static kasatka.bench.Events.KIND;
import static kasatka.bench.Events.KINDS;
import static kasatka.bench.Events.NUMBER;
import static kasatka.bench.Events.ROWS;
import static kasatka.bench.Events.SCRATCH;
import static kasatka.bench.Events.key;
import static kasatka.bench.Events.kind;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.client.coprocessor.LongColumnInterpreter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** The calls that YCSB does not make, on the table of {@link Events}. Each checks its answer. */
enum Feature {
  GET_BATCH((table, first, size) ->
      table.get(anyRows(size, row -> new Get(key(row)).addFamily(DATA)))[size - 1].size() == 2),
  REVERSED_SCAN((table, first, size) -> count(table, new Scan().withStartRow(key(first + size - 1))
      .withStopRow(key(first), true).setReversed(true).addFamily(DATA)) == size),
  COLUMN_VALUE_FILTER((table, first, size) -> {
    SingleColumnValueFilter filter = new SingleColumnValueFilter(DATA, KIND, CompareOperator.EQUAL, kind(first));
    filter.setFilterIfMissing(true);
    return count(table, rows(first, size).addFamily(DATA).addFamily(BODIES).setFilter(filter)) == size / KINDS;
  }),
  REGEX_FILTER((table, first, size) -> count(table, rows(first, size).addColumn(DATA, KIND)
      .setFilter(new ValueFilter(CompareOperator.EQUAL, new RegexStringComparator("^k\\w+-42-.*t$"))))
      == size / KINDS),
  FUZZY_ROW_FILTER((table, first, size) -> {
    byte[] anyButLastTwo = {0, 1, 1, 1, 1, 1, 1, 0, 0};
    FuzzyRowFilter filter = new FuzzyRowFilter(List.of(new Pair<>(key(first), anyButLastTwo)));
    return count(table, rows(first, size).addFamily(DATA).setFilter(filter)) == size / KINDS;
  }),
  WIDE_ROW_SLICE((table, first, size) -> {
    byte[] from = Bytes.toBytes(first % (Events.WIDE_COLUMNS - size));
    FilterList slice =
        new FilterList(new ColumnRangeFilter(from, true, null, false), new ColumnPaginationFilter(size, from));
    return table.get(new Get(Events.WIDE_ROW).addFamily(DATA).setFilter(slice)).size() == size;
  }),
  AGGREGATE_SUM((table, first, size) -> new AggregationClient()
      .sum(table, new LongColumnInterpreter(), rows(first, size).addColumn(DATA, NUMBER))
      == (2L * first + size - 1) * size / 2),
  INCREMENT((table, first, size) -> table.incrementColumnValue(key(first), SCRATCH, NUMBER, 1) > 0),
  APPEND((table, first, size) ->
      table.append(new Append(key(first)).addColumn(SCRATCH, KIND, kind(first))).size() == 1),
  INCREMENT_BATCH((table, first, size) -> {
    Result[] results = new Result[size];
    table.batch(anyRows(size, row -> new Increment(key(row)).addColumn(SCRATCH, NUMBER, 1)), results);
    return Arrays.stream(results).allMatch(result -> Bytes.toLong(result.value()) > 0);
  }),
  CHECK_AND_PUT((table, first, size) -> table.checkAndMutate(checkedNote(first)).isSuccess()),
  CHECK_AND_PUT_BATCH((table, first, size) ->
      table.checkAndMutate(anyRows(size, Feature::checkedNote)).stream().allMatch(CheckAndMutateResult::isSuccess)),
  ROW_MUTATIONS((table, first, size) -> table.mutateRow(
      RowMutations.of(List.of(note(first), new Delete(key(first)).addColumns(SCRATCH, KIND)))) != null),
  PUT_BATCH((table, first, size) -> {
    table.put(anyRows(size, Feature::note));
    return true;
  });

  private interface Call {
    boolean isRight(Table table, int first, int size) throws Throwable;
  }

  private final Call call;

  Feature(Call call) {
    this.call = call;
  }

  /** One call, over this many rows or columns from a random place. */
  void run(Table table, int size) throws IOException {
    boolean right;
    try {
      right = call.isRight(table, ThreadLocalRandom.current().nextInt(ROWS - size + 1), size);
    } catch (Throwable failure) {
      throw new IOException(this + " failed", failure);
    }
    if (!right) {
      throw new IOException(this + " got a wrong answer");
    }
  }

  private static <T> List<T> anyRows(int count, IntFunction<T> action) {
    return ThreadLocalRandom.current().ints(count, 0, ROWS).mapToObj(action).toList();
  }

  private static CheckAndMutate checkedNote(int row) {
    return CheckAndMutate.newBuilder(key(row)).ifEquals(DATA, KIND, kind(row)).build(note(row));
  }

  private static Put note(int row) {
    return new Put(key(row)).addColumn(SCRATCH, Bytes.toBytes("note"), kind(row));
  }

  private static Scan rows(int first, int size) {
    return new Scan().withStartRow(key(first)).withStopRow(key(first + size));
  }

  private static int count(Table table, Scan scan) throws IOException {
    int rows = 0;
    try (ResultScanner scanner = table.getScanner(scan)) {
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        rows++;
      }
    }
    return rows;
  }
}
