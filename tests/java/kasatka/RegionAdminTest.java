package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import kasatka.support.Await;
import kasatka.support.Server;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.UnknownRegionException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.exceptions.MergeRegionException;
import org.junit.After;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Splitting, merging, closing and opening regions by hand, and the switches that govern it. */
public class RegionAdminTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private Table table;
  private TableName name;
  private List<String> cells;

  @Before
  public void fillFilesAndMemory() throws IOException {
    table = SERVER.create(3, "h", "p");
    name = table.getName();
    for (int time = 1; time <= 2; time++) {
      SERVER.admin().flush(name);
      for (String column : List.of("f:q", "g:q")) {
        long timestamp = time;
        table.put(IntStream.rangeClosed('a', 'z')
            .mapToObj(row -> put(Character.toString(row), column, timestamp, "v")).toList());
      }
    }
    table.delete(new Delete(bytes("k"), 1));
    cells = SERVER.everyVersion(name);
  }

  @After
  public void everyCellIsStillThere() throws Exception {
    assertEquals(cells, SERVER.everyVersion(name));
    if (!Server.isHBase()) {
      List<String> bounds = SERVER.regionBounds(name);
      SERVER.crashAndRestart();
      assertEquals(bounds, SERVER.regionBounds(name));
      assertEquals(cells, SERVER.everyVersion(name));
    }
  }

  @Test
  public void splitAtARowAndWriteToBothHalves() throws Exception {
    SERVER.admin().splitRegionAsync(region(1), bytes("l")).get();
    assertEquals(List.of("..h", "h..l", "l..p", "p.."), SERVER.regionBounds(name));
    assertEquals(cells, SERVER.everyVersion(name));

    // The same timestamp, so that only the order of writes tells the new value from the old.
    table.put(List.of(put("j", "f:q", 2, "new"), put("l", "f:q", 2, "new")));
    cells = cells.stream().map(cell -> cell.replaceAll("^([jl]/f:q@2)=v", "$1=new")).toList();
    assertEquals(cells, SERVER.everyVersion(name));
    SERVER.admin().flush(name);
    Await.majorCompaction(SERVER.admin(), name);
  }

  @Test
  public void splitWithoutARowFindsTheMiddle() throws Exception {
    Table big = SERVER.create(schema(SERVER.newName(), family("f").setBlocksize(1024)));
    big.put(IntStream.range(1000, 2000).mapToObj(i -> put("r" + i, "f:q", "v".repeat(100))).toList());
    SERVER.admin().flush(big.getName());
    SERVER.admin().split(big.getName());
    Await.until("the table has split", () -> SERVER.regionBounds(big.getName()).size() == 2);
    String middle = SERVER.regionBounds(big.getName()).get(1);
    assertTrue(middle, middle.matches("r1[45].*"));
    assertEquals(1000, scan(big, new Scan()).size());
  }

  @Test
  public void splitOutsideTheRegionOrAtItsStartIsRefused() throws IOException {
    assertThrows(IOException.class, () -> SERVER.admin().splitRegionAsync(region(1), bytes("h")));
    assertFails(DoNotRetryIOException.class, () -> SERVER.admin().splitRegionAsync(region(1), bytes("x")));
    assertEquals(3, SERVER.regionBounds(name).size());
  }

  @Test
  public void mergeOfThreeAndAWriteOverAnOldCell() throws Exception {
    merge(0, 1, 2).get();
    assertEquals(List.of(".."), SERVER.regionBounds(name));
    table.put(put("z", "f:q", 2, "new"));
    cells = cells.stream().map(cell -> cell.replace("z/f:q@2=v", "z/f:q@2=new")).toList();
  }

  @Test
  public void mergeNeedsTwoNeighbours() throws IOException {
    assertFails(MergeRegionException.class, () -> merge(0, 2));
    assertFails(MergeRegionException.class, () -> merge(1, 1));
    assertEquals(3, SERVER.regionBounds(name).size());
  }

  @Test
  public void unassignedRegionIsOutOfServiceUntilItIsAssigned() throws Exception {
    ServerName server = SERVER.locate(name).getServerName();
    RegionInfo middle = SERVER.admin().getRegions(name).get(1);
    SERVER.admin().unassign(middle.getRegionName());
    assertFalse(SERVER.admin().getRegions(server).contains(middle));
    Configuration impatient = SERVER.configuration();
    impatient.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1);
    try (Connection connection = ConnectionFactory.createConnection(impatient)) {
      assertThrows(RetriesExhaustedException.class, () -> connection.getTable(name).get(get("j")));
      assertTrue(connection.getTable(name).exists(get("a")));
    }

    SERVER.admin().assign(middle.getRegionName());
    assertTrue(SERVER.admin().getRegions(server).contains(middle));
  }

  @Test
  public void moveKeepsARegionOnTheOnlyServer() throws IOException {
    HRegionLocation first = SERVER.locate(name);
    SERVER.admin().move(first.getRegion().getEncodedNameAsBytes());
    SERVER.admin().move(first.getRegion().getEncodedNameAsBytes(), first.getServerName());
    assertTrue(SERVER.admin().getRegions(first.getServerName()).contains(first.getRegion()));
    assertThrows(UnknownRegionException.class, () -> SERVER.admin().move(bytes("0".repeat(32))));
  }

  @Test
  public void switchesStopSplitsAndMergesAndSurviveACrash() throws Exception {
    assertEquals(List.of(true, true, true, true), setSwitches(false));
    try {
      if (!Server.isHBase()) {
        SERVER.crashAndRestart();
      }
      Admin admin = SERVER.admin();
      assertEquals(List.of(false, false, false, false), List.of(admin.isSplitEnabled(), admin.isMergeEnabled(),
          admin.isBalancerEnabled(), admin.isSnapshotCleanupEnabled()));
      assertFails(DoNotRetryIOException.class, () -> admin.splitRegionAsync(region(1), bytes("l")));
      assertFails(DoNotRetryIOException.class, () -> merge(0, 1));
      assertFalse(admin.balance());
    } finally {
      assertEquals(List.of(false, false, false, false), setSwitches(true));
    }
    merge(0, 1).get();
    assertEquals(List.of("..p", "p.."), SERVER.regionBounds(name));
  }

  private byte[] region(int index) throws IOException {
    return SERVER.admin().getRegions(name).get(index).getRegionName();
  }

  private Future<Void> merge(int... indexes) throws IOException {
    List<RegionInfo> regions = SERVER.admin().getRegions(name);
    return SERVER.admin().mergeRegionsAsync(
        IntStream.of(indexes).mapToObj(i -> regions.get(i).getRegionName()).toArray(byte[][]::new), false);
  }

  /** Returns what they were. */
  private static List<Boolean> setSwitches(boolean on) throws IOException {
    Admin admin = SERVER.admin();
    return List.of(admin.splitSwitch(on, true), admin.mergeSwitch(on, true), admin.balancerSwitch(on, true),
        admin.snapshotCleanupSwitch(on, true));
  }

  /** The master may refuse at once, or when asked how the change went. */
  private static void assertFails(Class<? extends IOException> type, Callable<Future<Void>> change) {
    assertThrows(type, () -> {
      try {
        change.call().get();
      } catch (ExecutionException e) {
        throw e.getCause();
      }
    });
  }
}
