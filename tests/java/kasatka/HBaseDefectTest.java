package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.values;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import kasatka.support.Await;
import kasatka.support.Server;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Pair;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Cases in which HBase answers wrongly or not at all, so that the differential test has to stay clear of them. */
public class HBaseDefectTest {
  private static final byte[] ROW = bytes("r");
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");

  @ClassRule
  public static final Server SERVER = Server.kasatka();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void flushKeepsAMarkerBehindSurplusVersions() throws IOException {
    Table table = create(family("f"));
    table.put(put("r", "f:q", 1, "deleted"));
    SERVER.admin().flush(table.getName());
    table.delete(new Delete(ROW).addColumns(F, Q, 2));
    table.put(List.of(put("r", "f:q", 3, "surplus"), put("r", "f:q", 4, "newest")));
    SERVER.admin().flush(table.getName());
    assertEquals(List.of(), values(table.get(get("r").setTimeRange(0, 2))));
  }

  @Test
  public void namedColumnShowsNoExpiredVersionPastTheMinimum() throws IOException {
    Table table = create(family("f").setMaxVersions(3).setMinVersions(1).setTimeToLive(3600));
    table.put(List.of(put("r", "f:q", "live"), put("r", "f:q", 2, "expired")));
    assertEquals(List.of("live"), values(table.get(get("r").addColumn(F, Q).readAllVersions())));
  }

  @Test
  public void seekToATimestampFindsNoSurplusOrDeletedVersion() throws IOException {
    Table table = create(family("f").setMaxVersions(2));
    table.put(LongStream.of(1, 8, 9).mapToObj(time -> put("r", "f:q", time, "v")).toList());
    table.put(LongStream.of(1, 9).mapToObj(time -> put("s", "f:q", time, "v")).toList());
    table.delete(new Delete(bytes("s")).addColumns(F, Q, 5));
    assertEquals(List.of(), scan(table, new Scan().setFilter(new TimestampsFilter(List.of(1L), true))));
  }

  @Test
  public void seekPastTheEmptyQualifierHeedsAFamilyMarker() throws IOException {
    Table table = create(family("f"));
    table.put(List.of(put("r", "f:q", 1, "deleted"), put("r", "f:", 3, "v")));
    table.delete(new Delete(ROW, 2));
    assertEquals(List.of(), values(table.get(get("r").setFilter(new ColumnPrefixFilter(Q)))));
  }

  @Test
  public void emptyQualifierIsOneColumnToAFilter() throws IOException {
    Table table = create(family("f").setMaxVersions(3));
    table.put(List.of(put("r", "f:", 1, "old"), put("r", "f:", 2, "new"), put("r", "f:q", 1, "second column")));
    assertEquals(List.of("second column"), values(table.get(get("r").setFilter(new ColumnPaginationFilter(1, 1)))));
  }

  @Test
  public void compactionKeepsAFamilyMarkerBehindSurplusVersionsOfTheEmptyQualifier() throws Exception {
    Table table = create(family("f").setKeepDeletedCells(KeepDeletedCells.TRUE));
    table.delete(new Delete(ROW, 2));
    for (Put put : List.of(put("r", "f:q", 1, "deleted"), put("r", "f:", 3, "old"), put("r", "f:", 4, "new"))) {
      table.put(put);
      SERVER.admin().flush(table.getName());
    }
    Await.majorCompaction(SERVER.admin(), table.getName());
    assertEquals(List.of("new"), values(table.get(get("r"))));
  }

  @Test
  public void newVersionBehaviorHeedsEachMarkerOfOneWrite() throws IOException {
    Table table = create(family("f").setNewVersionBehavior(true));
    table.put(put("r", "f:q", 5, "deleted"));
    table.mutateRow(RowMutations.of(List.of(new Delete(ROW, 9), new Delete(ROW, 2))));
    assertEquals(List.of(), values(table.get(get("r"))));
  }

  @Test
  public void expiredMarkerWithNewVersionBehaviorPushesOutNoVersion() throws IOException {
    Table table = create(family("f").setMaxVersions(2).setTimeToLive(3600).setNewVersionBehavior(true));
    long now = System.currentTimeMillis();
    table.put(put("r", "f:q", now - 1, "old"));
    table.put(put("r", "f:q", now, "replaced"));
    table.mutateRow(RowMutations.of(List.of(put("r", "f:q", now, "new"), new Delete(ROW).addFamilyVersion(F, 9))));
    assertEquals(List.of("new", "old"), values(table.get(get("r").readAllVersions())));
  }

  @Test
  public void compactionWithNewVersionBehaviorDoesNotCountAKeptMarkerAsAVersion() throws Exception {
    Table table = create(family("f").setNewVersionBehavior(true).setKeepDeletedCells(KeepDeletedCells.TRUE));
    table.put(put("r", "f:q", 1, "never deleted"));
    table.delete(new Delete(ROW).addColumn(F, Q, 2));
    SERVER.admin().flush(table.getName());
    Await.majorCompaction(SERVER.admin(), table.getName());
    assertEquals(List.of("never deleted"), values(table.get(get("r"))));
  }

  @Test
  public void namedColumnWithNewVersionBehaviorIsOneColumnToAFilter() throws IOException {
    Table table = create(family("f").setMaxVersions(3).setNewVersionBehavior(true));
    table.put(List.of(put("r", "f:q", 1, "old"), put("r", "f:q", 2, "new")));
    assertEquals(List.of(),
        values(table.get(get("r").addColumn(F, Q).readVersions(3).setFilter(new ColumnPaginationFilter(1, 1)))));
  }

  @Test
  public void columnCountGetFilterDoesNotEndAScan() throws IOException {
    Table table = create(family("f"));
    table.put(List.of(put("r", "f:a", "v"), put("r", "f:b", "v"), put("s", "f:a", "v")));
    assertEquals(List.of("r", "s"), rows(scan(table, new Scan().setFilter(new ColumnCountGetFilter(1)))));
  }

  @Test
  public void reversedScanLoadsFamiliesOnDemand() throws IOException {
    Table table = SERVER.create(1);
    for (String row : List.of("a", "b", "c")) {
      table.put(put(row, "f:q", 1, row).addColumn(bytes("g"), Q, 1, bytes("deferred")));
    }
    SingleColumnValueFilter notB = new SingleColumnValueFilter(F, Q, CompareOperator.NOT_EQUAL, bytes("b"));
    notB.setFilterIfMissing(true);
    assertEquals(List.of("c/f:q@1=c", "c/g:q@1=deferred", "a/f:q@1=a", "a/g:q@1=deferred"),
        render(scan(table, new Scan().setReversed(true).setLoadColumnFamiliesOnDemand(true).setFilter(notB))));
  }

  @Test
  public void checkThatFailsStillRefusesAnUnknownFamily() throws IOException {
    Table table = create(family("f"));
    assertThrows(NoSuchColumnFamilyException.class, () -> table.checkAndMutate(
        CheckAndMutate.newBuilder(ROW).ifEquals(F, Q, bytes("not so")).build(put("r", "absent:q", "v"))));
  }

  @Test
  public void reversedScanFindsEveryRangeBesideAnEndlessOne() throws IOException {
    Table table = create(family("f"));
    table.put(List.of(put("b", "f:q", "v"), put("m", "f:q", "v"), put("y", "f:q", "v")));
    Filter ends =
        new MultiRowRangeFilter(Arrays.asList(new RowRange("", false, "c", true), new RowRange("x", true, "", true)));
    assertEquals(List.of("y", "b"), rows(scan(table, new Scan().setReversed(true).setFilter(ends))));
  }

  @Test
  public void filtersChooseTheSameColumnsInBothDirections() throws IOException {
    Table table = create(family("f"));
    table.put(List.of(put("r", "f:a", 1, "v"), put("r", "f:b", 1, "v"), put("r", "f:q", 1, "v")));
    Filter both = new FilterList(new ColumnPaginationFilter(2, 0), new ColumnPaginationFilter(1, Q));
    assertEquals(List.of("r/f:q@1=v"), render(scan(table, new Scan().setFilter(both))));
    assertEquals(List.of("r/f:q@1=v"), render(scan(table, new Scan().setFilter(both).setReversed(true))));
  }

  @Test
  public void whileMatchFilterSeesOnlyRowsThatExist() throws IOException {
    Table table = create(family("f"));
    table.put(put("z", "f:other", "v"));
    SERVER.admin().flush(table.getName());
    table.put(put("r", "f:q", "v"));
    Filter afterA = new WhileMatchFilter(new RowFilter(CompareOperator.GREATER, new BinaryComparator(bytes("a"))));
    assertEquals(List.of("r"), rows(scan(table, new Scan().addColumn(F, Q).setFilter(afterA))));
  }

  @Test
  public void twoFuzzyFiltersWorkUnderASizeLimit() throws IOException {
    Table table = create(family("f"));
    table.put(List.of(put("bc", "f:q", "v"), put("ca", "f:q", "v")));
    Filter both = new FilterList(new FuzzyRowFilter(List.of(new Pair<>(bytes("ac"), new byte[] {1, 0}))),
        new FuzzyRowFilter(List.of(new Pair<>(bytes("bc"), new byte[] {0, 1}))));
    assertEquals(List.of("bc"), rows(scan(table, new Scan().setMaxResultSize(1).setFilter(both))));
  }

  @Test
  public void markerInARawScanHidesNoCellFromAFilter() throws IOException {
    Table table = create(family("f"));
    table.delete(new Delete(ROW, 1));
    table.put(List.of(put("r", "f:a", 5, "reference"), put("r", "f:q", 5, "dependent")));
    Filter both = new FilterList(new DependentColumnFilter(F, bytes("a")), new ColumnPrefixFilter(Q));
    assertEquals(List.of("r/f:q@5=dependent"), render(scan(table, new Scan().setRaw(true).setFilter(both))));
  }

  private static Table create(ColumnFamilyDescriptorBuilder family) throws IOException {
    return SERVER.create(schema(SERVER.newName(), family));
  }
}
