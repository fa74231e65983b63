package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.values;
import static kasatka.support.Errors.assertNames;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Rpc;
import kasatka.support.Server;
import kasatka.support.StoreFile;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ClientService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.PrepareBulkLoadRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.RegionSpecifier.RegionSpecifierType;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Pair;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestRule;

/** Loads of plain HFiles that HBase's own writer made. */
public class BulkLoadTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Rule
  public final TemporaryFolder input = new TemporaryFolder();

  @Test
  public void filesGoToTheirFamiliesAndAreCutAtRegionBounds() throws Exception {
    Table table = SERVER.create(1, "m");
    write("f", "first", "a", "b");
    write("f", "second", "c", "x");
    write("g", "third", "z");
    load(table);
    List<String> expected = List.of("a/f:q@1=first", "b/f:q@1=first", "c/f:q@1=second", "x/f:q@1=second",
        "z/g:q@1=third");
    assertEquals(expected, SERVER.everyVersion(table.getName()));
    assertEquals(List.of("second"), values(table.get(get("x"))));

    FileUtils.cleanDirectory(input.getRoot());
    if (!Server.isHBase()) {
      SERVER.crashAndRestart();
    }
    assertEquals(expected, SERVER.everyVersion(table.getName()));
  }

  @Test
  public void loadTakesItsPlaceAmongWritesWithTheSameTimestamp() throws Exception {
    Table table = SERVER.create(1);
    TableName name = table.getName();
    table.put(put("a", "f:q", 1, "earlier, in a file"));
    SERVER.admin().flush(name);
    table.put(put("b", "f:q", 1, "earlier, in memory"));
    table.delete(new Delete(bytes("d"), 1));
    write("f", "loaded", "a", "b", "c", "d");
    load(table);
    table.put(put("c", "f:q", 1, "later"));

    List<String> expected = List.of("a/f:q@1=loaded", "b/f:q@1=loaded", "c/f:q@1=later");
    assertEquals(expected, SERVER.everyVersion(name));
    if (!Server.isHBase()) {
      SERVER.crashAndRestart();
      assertEquals(expected, SERVER.everyVersion(name));
    }
    SERVER.admin().flush(name);
    SERVER.admin().snapshot(name + "-snapshot", name);
    TableName clone = SERVER.newName();
    SERVER.admin().cloneSnapshot(name + "-snapshot", clone);
    assertEquals(expected, SERVER.everyVersion(clone));
    Await.majorCompaction(SERVER.admin(), name);
    assertEquals(expected, SERVER.everyVersion(name));
  }

  @Test
  public void fileOfManyBlocksIsFoundRowByRow() throws Exception {
    Table table = SERVER.create(1);
    List<String> keys = IntStream.range(10_000, 15_000).mapToObj(i -> "r" + i).toList();
    write("f", "v", keys.toArray(String[]::new));
    load(table);
    assertEquals(keys, rows(List.of(table.get(keys.stream().map(Cells::get).toList()))));
    assertEquals(List.of("r12345", "r12344"),
        rows(scan(table, new Scan().withStartRow(bytes("r12345")).setReversed(true).setLimit(2))));
  }

  /** The stock tool checks all this itself, so these calls go round it. */
  @Test
  public void oneBadFileStopsTheWholeLoad() throws Exception {
    Table table = SERVER.create(1, "m");
    Path good = write("f", "v", "a");
    assertFalse(loadIntoFirstRegion(table, good, "g", write("g", "straddles", "b", "x")));
    assertNotLoaded("absent", () -> loadIntoFirstRegion(table, good, "absent", write("absent", "v", "b")));
    assertNotLoaded("missing", () -> loadIntoFirstRegion(table, good, "g", good.resolveSibling("missing")));
    Path garbage = Files.writeString(good.resolveSibling("garbage"), "not an HFile\n".repeat(1000));
    assertNotLoaded("garbage", () -> loadIntoFirstRegion(table, good, "g", garbage));
    assertEquals(List.of(), SERVER.everyVersion(table.getName()));

    assertTrue(loadIntoFirstRegion(table, good, "g", write("g", "v", "b")));
    assertEquals(List.of("a/f:q@1=v", "b/g:q@1=v"), SERVER.everyVersion(table.getName()));
  }

  @Test
  public void cellsThatNotAllMaySeeOrThatAreElsewhereAreRefused() throws Exception {
    assumeFalse(Server.isHBase());
    Table table = SERVER.create(1);
    Path good = write("f", "v", "a");
    Path tagged = good.resolveSibling("tagged");
    for (var kind : Map.of(TagType.ACL_TAG_TYPE, "permissions on cells", TagType.VISIBILITY_TAG_TYPE,
        "visibility labels", TagType.MOB_REFERENCE_TAG_TYPE, "MOB files").entrySet()) {
      StoreFile.write(tagged.toUri(), "g", "v", new Tag[] {new ArrayBackedTag(kind.getKey(), "secret")}, "b");
      assertNotLoaded(kind.getValue(), () -> loadIntoFirstRegion(table, good, "g", tagged));
    }
    assertEquals(List.of(), SERVER.everyVersion(table.getName()));
  }

  /** HBase only says that nothing was loaded, and Kasatka says why. */
  private static void assertNotLoaded(String cause, Callable<Boolean> load) throws Exception {
    if (Server.isHBase()) {
      assertFalse(load.call());
    } else {
      assertNames(cause, assertThrows(IOException.class, load::call));
    }
  }

  /** Writes a file, named after the value, in which each row has the cell q@1. */
  private Path write(String family, String value, String... rows) throws IOException {
    Path file = input.getRoot().toPath().resolve(family).resolve(value);
    StoreFile.write(file.toUri(), family, value, rows);
    return file;
  }

  private void load(Table table) throws IOException {
    BulkLoadHFiles.create(SERVER.configuration()).bulkLoad(table.getName(), hadoopPath(input.getRoot().toPath()));
  }

  private static boolean loadIntoFirstRegion(Table table, Path forF, String family, Path other) throws IOException {
    Rpc rpc = new Rpc(SERVER, table.getName());
    String token = rpc.call(ClientService.BlockingInterface::prepareBulkLoad, PrepareBulkLoadRequest.newBuilder()
        .setTableName(ProtobufUtil.toProtoTableName(table.getName()))
        .setRegion(RequestConverter.buildRegionSpecifier(RegionSpecifierType.REGION_NAME, rpc.regionName()))
        .build()).getBulkToken();
    List<Pair<byte[], String>> files = List.of(new Pair<>(bytes("f"), hadoopPath(forF).toString()),
        new Pair<>(bytes(family), hadoopPath(other).toString()));
    return rpc.call(ClientService.BlockingInterface::bulkLoadHFile,
        RequestConverter.buildBulkLoadHFileRequest(files, rpc.regionName(), true, null, token)).getLoaded();
  }

  private static org.apache.hadoop.fs.Path hadoopPath(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }
}
