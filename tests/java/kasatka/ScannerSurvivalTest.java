package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import kasatka.support.Await;
import kasatka.support.Server;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Scans that are under way, some of them in the middle of a row, when their region changes. */
public class ScannerSurvivalTest {
  /** What happens to the table. */
  private interface Change {
    void apply(Admin admin, TableName table) throws Exception;
  }

  private static final int ROWS = 40;
  private static final int RESULTS_BEFORE_THE_CHANGE = 5;

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void flush() throws Exception {
    assertScansSurvive(Admin::flush);
  }

  @Test
  public void compaction() throws Exception {
    assertScansSurvive((admin, table) -> {
      admin.flush(table);
      Await.majorCompaction(admin, table);
    });
  }

  @Test
  public void splitsAheadOfSomeScansAndBehindOthers() throws Exception {
    assertScansSurvive((admin, table) -> {
      List<RegionInfo> regions = admin.getRegions(table);
      admin.splitRegionAsync(regions.get(0).getRegionName(), bytes("r103")).get();
      admin.splitRegionAsync(regions.get(1).getRegionName(), bytes("r137")).get();
      assertEquals(4, SERVER.regionBounds(table).size());
    });
  }

  @Test
  public void merge() throws Exception {
    assertScansSurvive((admin, table) -> {
      admin.mergeRegionsAsync(admin.getRegions(table).stream().map(RegionInfo::getRegionName).toArray(byte[][]::new),
          false).get();
      assertEquals(List.of(".."), SERVER.regionBounds(table));
    });
  }

  @Test
  public void newFamilyThatTheScansDoNotKnow() throws Exception {
    assertScansSurvive((admin, table) -> admin.addColumnFamily(table, family("h").build()));
  }

  @Test
  public void disableAndEnable() throws Exception {
    assertScansSurvive((admin, table) -> {
      admin.disableTable(table);
      admin.enableTable(table);
    });
  }

  private static void assertScansSurvive(Change change) throws Exception {
    Table table = SERVER.create(1, "r120");
    for (String column : List.of("f:a", "g:a", "f:b")) {
      SERVER.admin().flush(table.getName());
      table.put(IntStream.range(100, 100 + ROWS).mapToObj(i -> put("r" + i, column, 1, "v")).toList());
    }
    List<Scan> scans = new ArrayList<>();
    for (boolean reversed : new boolean[] {false, true}) {
      scans.add(new Scan().setReversed(reversed).setCaching(1));
      scans.add(new Scan().setReversed(reversed).setCaching(1).setBatch(2));
      scans.add(new Scan().setReversed(reversed).setMaxResultSize(1).setAllowPartialResults(true));
      scans.add(new Scan().setReversed(reversed).setCaching(1).setFilter(new QualifierFilter(CompareOperator.EQUAL,
          new BinaryComparator(bytes("a")))));
    }
    List<List<String>> expected = new ArrayList<>();
    List<ResultScanner> scanners = new ArrayList<>();
    List<List<Result>> seen = new ArrayList<>();
    for (Scan scan : scans) {
      expected.add(render(scan(table, new Scan(scan))));
      ResultScanner scanner = table.getScanner(new Scan(scan));
      scanners.add(scanner);
      seen.add(new ArrayList<>(List.of(scanner.next(RESULTS_BEFORE_THE_CHANGE))));
    }
    assertEquals(3 * ROWS, expected.get(0).size());

    change.apply(SERVER.admin(), table.getName());
    for (int i = 0; i < scans.size(); i++) {
      scanners.get(i).forEach(seen.get(i)::add);
      assertEquals("scan " + i, expected.get(i), render(seen.get(i)));
    }
  }
}
