package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableState;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** hbase:meta, whose rows sort by table, start key and region id, and not by their bytes. */
public class MetaTest {
  // In byte order, a region name's comma would put "a\x00" and "a!" before "a", and "\x00" before the first region.
  private static final List<String> START_KEYS =
      List.of("", "\\x00", " ", ",", "a", "a\\x00", "a!", "a,", "a,1", "a,9,z", "a-", "b", "\\xFF");
  private static final byte[] INFO = HConstants.CATALOG_FAMILY;

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private static final List<TableName> TABLES = new ArrayList<>();
  private static TableName split;
  private static Table meta;

  @BeforeClass
  public static void createTablesWhoseNamesShareAPrefix() throws IOException {
    split = SERVER.create(1, START_KEYS.stream().skip(1).toArray(String[]::new)).getName();
    TABLES.add(split);
    for (String suffix : List.of("-", ".a", "0")) {
      TABLES.add(SERVER.create(schema(SERVER.own(split + suffix), family("f"))).getName());
    }
    meta = SERVER.connection().getTable(TableName.META_TABLE_NAME);
  }

  @Test
  public void scanListsRegionsByTableThenStartKey() throws IOException {
    List<String> expected = new ArrayList<>();
    START_KEYS.forEach(key -> expected.add(split + " " + key));
    TABLES.stream().skip(1).forEach(table -> expected.add(table + " "));
    assertEquals(expected, ourRegions(new Scan()));
    assertEquals(expected, ourRegions(new Scan().setCaching(1).setMaxResultSize(1)));

    Collections.reverse(expected);
    assertEquals(expected, ourRegions(new Scan().setReversed(true).setCaching(3)));
  }

  @Test
  public void scanBoundsFollowTheSameOrder() throws IOException {
    Scan scan = new Scan().withStartRow(bytes(split + ",a,")).withStopRow(bytes(split + ",a-,"));
    assertEquals(Stream.of("a", "a\\x00", "a!", "a,", "a,1", "a,9,z").map(key -> split + " " + key).toList(),
        ourRegions(scan));
  }

  @Test
  public void regionRowNamesItsRegionAndServer() throws IOException {
    for (HRegionLocation location : locator().getAllRegionLocations()) {
      ServerName server = location.getServerName();
      Result row = meta.get(new Get(location.getRegion().getRegionName()).addFamily(INFO));
      assertArrayEquals(row.getRow(), regionOf(row).getRegionName());
      assertEquals(server.getAddress().toString(), text(row.getValue(INFO, HConstants.SERVER_QUALIFIER)));
      assertEquals(server.getStartCode(), Bytes.toLong(row.getValue(INFO, HConstants.STARTCODE_QUALIFIER)));
      assertEquals(Long.BYTES, row.getValue(INFO, HConstants.SEQNUM_QUALIFIER).length);
      assertEquals("OPEN", text(row.getValue(INFO, HConstants.STATE_QUALIFIER)));
    }
  }

  @Test
  public void tableRowFollowsTheTableState() throws Exception {
    TableName name = SERVER.create(1).getName();
    assertEquals(TableState.State.ENABLED, stateOf(name));
    SERVER.admin().disableTable(name);
    assertEquals(TableState.State.DISABLED, stateOf(name));
    SERVER.admin().deleteTable(name);
    assertEquals(List.of(),
        rows(scan(meta, new Scan())).stream().filter(row -> row.startsWith(name.getNameAsString())).toList());
  }

  @Test
  public void locatorListsTheStartKeys() throws IOException {
    assertEquals(START_KEYS, Stream.of(locator().getStartKeys()).map(Cells::text).toList());
  }

  @Test
  public void locatorFindsTheRegionOfRowsAroundEachSplitKey() throws IOException {
    for (String row : rowsAroundSplitKeys()) {
      SERVER.connection().clearRegionLocationCache();
      RegionInfo region = locator().getRegionLocation(bytes(row)).getRegion();
      assertEquals(split, region.getTable());
      assertTrue(row + " in " + region, region.containsRow(bytes(row)));
    }
  }

  @Test
  public void asyncLocatorAgrees() throws Exception {
    try (AsyncConnection connection = ConnectionFactory.createAsyncConnection(SERVER.configuration()).get()) {
      for (String row : rowsAroundSplitKeys()) {
        connection.clearRegionLocationCache();
        assertEquals(row, locator().getRegionLocation(bytes(row)).getRegion(),
            connection.getRegionLocator(split).getRegionLocation(bytes(row)).get().getRegion());
      }
    }
  }

  @Test
  public void rowsAroundEachSplitKeyAreServed() throws IOException {
    Table table = SERVER.connection().getTable(split);
    List<String> rows = rowsAroundSplitKeys();
    table.put(rows.stream().map(row -> put(row, "f:q", "v")).toList());
    assertEquals(rows, rows(scan(table, new Scan())));
  }

  @Test
  public void missingTableIsNotMistakenForItsNeighbour() {
    TableName between = TableName.valueOf(split + ".");
    assertThrows(TableNotFoundException.class,
        () -> SERVER.connection().getRegionLocator(between).getRegionLocation(bytes("r")));
  }

  @Test
  public void kasatkaRefusesWritesToMeta() throws IOException {
    assumeFalse(Server.isHBase());
    assertThrows(DoNotRetryIOException.class, () -> meta.put(put("stray,,1", "info:q", "v")));
    assertTrue(meta.get(get("stray,,1")).isEmpty());
  }

  private static RegionLocator locator() throws IOException {
    return SERVER.connection().getRegionLocator(split);
  }

  private static List<String> rowsAroundSplitKeys() {
    return START_KEYS.stream()
        .flatMap(key -> Stream.of("", "\\x00", "+", ",", ",99999999999999", "\\xFF").map(suffix -> key + suffix))
        .filter(row -> !row.isEmpty())
        .distinct()
        .sorted(Comparator.comparing(Cells::bytes, Bytes.BYTES_COMPARATOR))
        .toList();
  }

  /** "TABLE START_KEY" for each region of this class's tables that the scan returns. */
  private static List<String> ourRegions(Scan scan) throws IOException {
    return scan(meta, scan.addFamily(INFO)).stream()
        .map(MetaTest::regionOf)
        .filter(region -> TABLES.contains(region.getTable()))
        .map(region -> region.getTable() + " " + text(region.getStartKey()))
        .toList();
  }

  private static RegionInfo regionOf(Result row) {
    return RegionInfo.parseFromOrNull(row.getValue(INFO, HConstants.REGIONINFO_QUALIFIER));
  }

  private static TableState.State stateOf(TableName name) throws Exception {
    Result row = meta.get(new Get(name.getName()));
    return TableState.parseFrom(name, row.getValue(HConstants.TABLE_FAMILY, HConstants.TABLE_STATE_QUALIFIER))
        .getState();
  }
}
