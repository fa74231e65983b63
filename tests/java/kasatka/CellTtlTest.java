package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.text;
import static kasatka.support.Cells.values;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kasatka.support.Await;
import kasatka.support.Server;
import kasatka.support.StoreFile;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The TTL of a single cell, which is kept as a tag. */
public class CellTtlTest {
  private static final long HOUR = 3_600_000;

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private final long twoHoursAgo = System.currentTimeMillis() - 2 * HOUR;

  @Test
  public void countsFromTheCellsTimestampAndUncoversTheVersionBelow() throws Exception {
    Table table = SERVER.create(1);
    table.put(List.of(put("r", "f:a", twoHoursAgo - 1, "below"), put("r", "f:a", twoHoursAgo, "ended").setTTL(HOUR),
        put("r", "f:b", twoHoursAgo, "lives").setTTL(3 * HOUR)));
    assertEquals(List.of("below", "lives"), values(table.get(get("r"))));
    SERVER.admin().flush(table.getName());
    assertEquals(List.of("below", "lives"), values(table.get(get("r"))));
  }

  @Test
  public void cannotOutlastTheFamilysTtl() throws IOException {
    Table table = SERVER.create(schema(SERVER.newName(), family("f").setTimeToLive(3600)));
    table.put(put("r", "f:q", twoHoursAgo, "v").setTTL(3 * HOUR));
    assertEquals(List.of(), values(table.get(get("r"))));
  }

  @Test
  public void endsACellThatIsAlreadyInAFile() throws Exception {
    Table table = SERVER.create(1);
    table.put(List.of(put("r", "f:a", "brief").setTTL(700), put("r", "f:b", "lasting")));
    SERVER.admin().flush(table.getName());
    Await.until("the cell expires", () -> values(table.get(get("r"))).equals(List.of("lasting")));
  }

  @Test
  public void isATagThatHBaseReadsAfterACrashAFlushAndACompaction() throws Exception {
    assumeFalse(Server.isHBase());
    Table table = SERVER.create(1);
    table.put(List.of(put("r", "f:a", "v").setTTL(HOUR), put("r", "f:b", "v"), put("r", "f:c", "v").setTTL(2 * HOUR)));
    table.append(new Append(bytes("r")).addColumn(bytes("f"), bytes("c"), bytes("keeps its tag")));
    table.increment(new Increment(bytes("r")).addColumn(bytes("f"), bytes("d"), 1).setTTL(3 * HOUR));
    SERVER.crashAndRestart();
    SERVER.admin().flush(table.getName());
    Map<String, Long> expected = Map.of("a", HOUR, "c", 2 * HOUR, "d", 3 * HOUR);
    assertEquals(expected, ttlTags(table.getName()));

    SERVER.connection().getTable(table.getName()).put(put("r", "f:e", "in a file without tags"));
    SERVER.admin().flush(table.getName());
    Await.majorCompaction(SERVER.admin(), table.getName());
    Await.until("one file is left", () -> SERVER.process().storeFiles(table.getName(), "f").size() == 1);
    assertEquals(expected, ttlTags(table.getName()));
  }

  private static Map<String, Long> ttlTags(TableName table) throws IOException {
    Map<String, Long> ttls = new TreeMap<>();
    try (StoreFile file = new StoreFile(SERVER.process().storeFiles(table, "f").get(0));
        HFileScanner scanner = file.newScanner()) {
      for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
        Cell cell = scanner.getCell();
        PrivateCellUtil.getTag(cell, TagType.TTL_TAG_TYPE)
            .ifPresent(tag -> ttls.put(text(CellUtil.cloneQualifier(cell)), Tag.getValueAsLong(tag)));
      }
    }
    return ttls;
  }
}
