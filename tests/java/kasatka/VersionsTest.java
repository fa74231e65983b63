package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.List;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Versions and time ranges of a column whose cells lie in two files and in memory, out of time order. */
public class VersionsTest {
  private static final int KEPT_VERSIONS = 4;

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private static Table table;

  @BeforeClass
  public static void writeVersions() throws IOException {
    table = SERVER.create(KEPT_VERSIONS);
    table.put(List.of(put("r", "f:q", 40, "d"), put("r", "f:q", 20, "overwritten"), put("s", "f:q", 15, "other")));
    SERVER.admin().flush(table.getName());
    table.put(List.of(put("r", "f:q", 20, "b"), put("r", "f:q", 10, "overwritten")));
    SERVER.admin().flush(table.getName());
    table.put(put("r", "f:q", 30, "overwritten"));
    table.put(List.of(put("r", "f:q", 30, "c"), put("r", "f:q", 10, "a")));
  }

  @Test
  public void newestTimestampWinsEvenFromTheOldestFile() throws IOException {
    assertEquals(List.of("r/f:q@40=d"), render(table.get(get("r"))));
    assertEquals(List.of("r/f:q@40=d"), render(table.get(get("r").addColumn(bytes("f"), bytes("q")))));
  }

  @Test
  public void versionsComeNewestFirstAndTheLaterWriteWinsATie() throws IOException {
    assertEquals(List.of("d", "c", "b", "a"), values(get("r").readAllVersions()));
    assertEquals(List.of("d", "c"), values(get("r").readVersions(2)));
  }

  @Test
  public void timeRangeIncludesItsStartAndNotItsEnd() throws IOException {
    assertEquals(List.of("c", "b"), values(get("r").readAllVersions().setTimeRange(20, 40)));
    assertEquals(List.of("b"), values(get("r").setTimeRange(0, 30)));
    assertEquals(List.of(), values(get("r").setTimeRange(41, 50)));
  }

  @Test
  public void exactTimestamp() throws IOException {
    assertEquals(List.of("a"), values(get("r").setTimestamp(10)));
    assertEquals(List.of(), values(get("r").setTimestamp(11)));
  }

  @Test
  public void scanAppliesVersionsAndTimeRangeToEachRow() throws IOException {
    assertEquals(List.of("r/f:q@30=c", "r/f:q@20=b", "s/f:q@15=other"),
        render(scan(table, new Scan().readVersions(2).setTimeRange(0, 35))));
    assertEquals(List.of("r"), rows(scan(table, new Scan().setTimeRange(16, 35))));
  }

  @Test
  public void familyLimitHidesOlderVersionsAndCompactionDropsThem() throws Exception {
    Table limited = SERVER.create(2);
    for (int timestamp = 1; timestamp <= 4; timestamp++) {
      limited.put(put("r", "f:q", timestamp, "v"));
      if (timestamp % 2 == 0) {
        SERVER.admin().flush(limited.getName());
      }
    }
    List<String> newest = List.of("r/f:q@4=v", "r/f:q@3=v");
    assertEquals(newest, render(limited.get(get("r").readAllVersions())));

    SERVER.admin().majorCompact(limited.getName());
    Await.until("only the newest versions are stored",
        () -> newest.equals(render(scan(limited, new Scan().setRaw(true).readAllVersions()))));
  }

  private static List<String> values(Get get) throws IOException {
    return Cells.values(table.get(get));
  }
}
