package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Schemas.family;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kasatka.support.Await;
import kasatka.support.Server;
import kasatka.support.ServerProcess;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotDisabledException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.SnapshotType;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;
import org.apache.hadoop.hbase.snapshot.SnapshotCreationException;
import org.apache.hadoop.hbase.snapshot.SnapshotDoesNotExistException;
import org.apache.hadoop.hbase.snapshot.SnapshotExistsException;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestRule;

/** Snapshots: what they keep, what they cost, and that HBase's own code reads them. */
public class SnapshotTest {
  private static final int ROWS = 100;
  private static final int VALUE_BYTES = 2000;
  private static final long TABLE_BYTES = 2L * ROWS * VALUE_BYTES;

  @ClassRule
  public static final Server SERVER = Server.either("hbase.master.cleaner.snapshot.interval=200",
      "hbase.master.cleaner.interval=200", "hbase.master.hfilecleaner.ttl=0");

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Rule
  public final TemporaryFolder scratch = new TemporaryFolder();

  private Table table;
  private TableName name;
  private String snapshot;
  private List<String> cells;

  @Before
  public void snapshotFilesAndMemory() throws IOException {
    table = SERVER.create(3, "r150");
    name = table.getName();
    snapshot = name + "-snapshot";
    fill("f:q", 1, "a");
    SERVER.admin().flush(name);
    fill("g:q", 1, "b");
    table.delete(new Delete(bytes("r101"), 1));
    cells = SERVER.everyVersion(name);
    SERVER.admin().snapshot(snapshot, name);
  }

  @Test
  public void isListedUntilItIsDeleted() throws IOException {
    Admin admin = SERVER.admin();
    SnapshotDescription listed = admin.listSnapshots(Pattern.compile(snapshot)).get(0);
    assertEquals(name, listed.getTableName());
    assertEquals(SnapshotType.FLUSH, listed.getType());
    assertTrue(listed.getCreationTime() > 0);
    assertThrows(SnapshotExistsException.class, () -> admin.snapshot(snapshot, name));
    assertThrows(SnapshotCreationException.class, () -> admin.snapshot("other", SERVER.newName()));
    assertThrows(TableExistsException.class, () -> admin.cloneSnapshot(snapshot, name));
    assertThrows(TableNotDisabledException.class, () -> admin.restoreSnapshot(snapshot));

    admin.deleteSnapshot(snapshot);
    assertEquals(List.of(), admin.listSnapshots(Pattern.compile(snapshot)));
    assertThrows(SnapshotDoesNotExistException.class, () -> admin.deleteSnapshot(snapshot));
    assertThrows(SnapshotDoesNotExistException.class, () -> cloneOf(snapshot));
  }

  @Test
  public void cloneAndSourceGoTheirOwnWays() throws Exception {
    TableName clone = cloneOf(snapshot);
    assertEquals(SERVER.regionBounds(name), SERVER.regionBounds(clone));
    assertArrayEquals(table.getDescriptor().getColumnFamilies(),
        SERVER.admin().getDescriptor(clone).getColumnFamilies());
    table.delete(new Delete(bytes("r100")));
    assertEquals(cells, SERVER.everyVersion(clone));

    // The same timestamp, so that only the order of writes tells the new value from the old.
    SERVER.connection().getTable(clone).put(put("r199", "g:q", 1, "new"));
    SERVER.admin().flush(clone);
    assertEquals("r199/g:q@1=new", SERVER.everyVersion(clone).get(cells.size() - 1));
    assertEquals(cells.subList(2, cells.size()), SERVER.everyVersion(name));
  }

  @Test
  public void restoreBringsBackCellsFamiliesAndRegions() throws Exception {
    Admin admin = SERVER.admin();
    admin.splitRegionAsync(admin.getRegions(name).get(0).getRegionName(), bytes("r120")).get();
    admin.deleteColumnFamily(name, bytes("g"));
    admin.addColumnFamily(name, family("h").build());
    fill("h:q", 2, "c");
    fill("f:q", 1, "d");
    admin.disableTable(name);
    admin.restoreSnapshot(snapshot);
    assertTrue(admin.isTableDisabled(name));
    admin.enableTable(name);

    assertEquals(List.of("..r150", "r150.."), SERVER.regionBounds(name));
    assertFalse(table.getDescriptor().hasColumnFamily(bytes("h")));
    assertEquals(cells, SERVER.everyVersion(name));
    crashIfPossible();
    assertEquals(cells, SERVER.everyVersion(name));
  }

  @Test
  public void outlivesCompactionSplitAndDropOfItsTableAndACrash() throws Exception {
    fill("f:q", 2, "c");
    SERVER.admin().flush(name);
    Await.majorCompaction(SERVER.admin(), name);
    SERVER.admin().splitRegionAsync(SERVER.admin().getRegions(name).get(1).getRegionName(), bytes("r170")).get();
    SERVER.drop(name);
    crashIfPossible();
    assertEquals(cells, SERVER.everyVersion(cloneOf(snapshot)));
    assertEquals(cells, readWithHBasesScanner(snapshot));
  }

  @Test
  public void ofATableThatJustSplitAndOfACloneAndOfADisabledTable() throws Exception {
    Admin admin = SERVER.admin();
    admin.splitRegionAsync(admin.getRegions(name).get(0).getRegionName(), bytes("r120")).get();
    admin.snapshot(snapshot + "-split", name);
    TableName clone = cloneOf(snapshot + "-split");
    admin.disableTable(clone);
    admin.snapshot(snapshot + "-clone", clone);
    assertEquals(cells, readWithHBasesScanner(snapshot + "-split"));

    admin.deleteSnapshot(snapshot);
    admin.deleteSnapshot(snapshot + "-split");
    SERVER.drop(name);
    SERVER.drop(clone);
    crashIfPossible();
    assertEquals(cells, SERVER.everyVersion(cloneOf(snapshot + "-clone")));
    assertEquals(cells, readWithHBasesScanner(snapshot + "-clone"));
  }

  @Test
  public void copiesNoDataAndItsFilesGoWithTheLastThatNeedsThem() throws Exception {
    assumeFalse(Server.isHBase());
    TableName clone = SERVER.own(name + "-clone");
    SERVER.admin().cloneSnapshot(snapshot, clone);
    assertEquals(1, copiesOfTheData());

    SERVER.drop(name);
    SERVER.admin().deleteSnapshot(snapshot);
    SERVER.restart();
    assertEquals(1, copiesOfTheData());
    assertEquals(cells, SERVER.everyVersion(clone));

    Await.majorCompaction(SERVER.admin(), clone);
    Await.until("only the clone's own files are left", () -> copiesOfTheData() == 1);
    assertEquals(cells, SERVER.everyVersion(clone));
    SERVER.drop(clone);
    Await.until("no file is left", () -> copiesOfTheData() == 0);
  }

  @Test
  public void endsWithItsTtl() throws Exception {
    Admin admin = SERVER.admin();
    admin.snapshot(snapshot + "-brief", name, Map.of("TTL", 1L));
    admin.snapshot(snapshot + "-lasting", name, Map.of("TTL", 3600L));
    Pattern all = Pattern.compile(snapshot + ".*");
    Await.until("one snapshot expires", () -> admin.listSnapshots(all).size() == 2);
    assertEquals(Map.of(snapshot, 0L, snapshot + "-lasting", 3600L), admin.listSnapshots(all).stream()
        .collect(Collectors.toMap(SnapshotDescription::getName, SnapshotDescription::getTtl)));
  }

  private void fill(String column, long timestamp, String letter) throws IOException {
    table.put(IntStream.range(100, 100 + ROWS)
        .mapToObj(i -> put("r" + i, column, timestamp, letter.repeat(VALUE_BYTES))).toList());
  }

  private static TableName cloneOf(String source) throws IOException {
    TableName clone = SERVER.newName();
    SERVER.admin().cloneSnapshot(source, clone);
    return clone;
  }

  private static void crashIfPossible() throws Exception {
    if (!Server.isHBase()) {
      SERVER.crashAndRestart();
    }
  }

  /** Reads the server's files, with no help from the server. */
  private List<String> readWithHBasesScanner(String source) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.set(HConstants.HBASE_DIR, SERVER.rootFolder().toUri().toString());
    List<Result> results = new ArrayList<>();
    try (ResultScanner scanner = new TableSnapshotScanner(conf,
        new org.apache.hadoop.fs.Path(scratch.getRoot().toURI()), source, new Scan().readAllVersions())) {
      scanner.forEach(results::add);
    }
    return render(results);
  }

  /** Counts all that lies in folders named after the table: its own, its snapshot's, its clone's, and archives. */
  private long copiesOfTheData() {
    long bytes = ServerProcess.filesUnder(SERVER.rootFolder().toFile())
        .filter(file -> file.getPath().contains(name.getNameAsString())).mapToLong(File::length).sum();
    return Math.round((double) bytes / TABLE_BYTES);
  }
}
