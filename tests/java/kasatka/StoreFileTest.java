package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Schemas;
import kasatka.support.Server;
import kasatka.support.StoreFile;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.hfile.CompoundBloomFilter;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.After;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestRule;

/** HBase's own readers on the files that Kasatka flushes and compacts. */
public class StoreFileTest {
  private static final int ROWS = 4000;
  private static final byte[] F = bytes("f");

  @ClassRule
  public static final Server SERVER = Server.kasatka("hfile.index.block.max.size=512",
      "io.storefile.bloom.block.size=512", "hbase.hstore.compactionThreshold=3");

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Rule
  public final TemporaryFolder scratch = new TemporaryFolder();

  private final Random random = new Random(1);
  private final NavigableSet<Cell> written = new TreeSet<>(CellComparator.getInstance());
  private Table table;

  @Before
  public void createTableWithSmallBlocks() throws IOException {
    TableDescriptor schema = schema(SERVER.newName(), family("f").setBlocksize(256).setMaxVersions(2));
    table = SERVER.create(Schemas.unchecked(schema));
    HFile.getAndResetChecksumFailuresCount();
  }

  @After
  public void noChecksumFailed() {
    assertEquals(0, HFile.getAndResetChecksumFailuresCount());
  }

  @Test
  public void flushedFile() throws Exception {
    writeAndFlush(ROWS);
    try (StoreFile file = new StoreFile(onlyFile())) {
      assertHoldsWhatWasWritten(file);
      assertFalse(file.store().isMajorCompactionResult());
    }
  }

  @Test
  public void fileFromABackgroundCompaction() throws Exception {
    for (int i = 0; i < 3; i++) {
      writeAndFlush(ROWS / 3);
    }
    Await.until("the three files become one", () -> files().size() == 1);
    try (StoreFile file = new StoreFile(onlyFile())) {
      assertHoldsWhatWasWritten(file);
    }
  }

  @Test
  public void fileFromAMajorCompaction() throws Exception {
    writeAndFlush(ROWS);
    byte[] doomed = CellUtil.cloneRow(written.first());
    table.delete(new Delete(doomed));
    written.removeIf(cell -> CellUtil.matchingRows(cell, doomed));
    writeAndFlush(10);
    List<Path> inputs = files();
    long newestInput = 0;
    for (Path input : inputs) {
      try (StoreFile file = new StoreFile(input)) {
        newestInput = Math.max(newestInput, file.store().getMaxSequenceId());
      }
    }

    SERVER.admin().majorCompact(table.getName());
    Await.until("one file replaces the inputs", () -> Collections.disjoint(files(), inputs) && files().size() == 1);
    try (StoreFile file = new StoreFile(onlyFile())) {
      assertHoldsWhatWasWritten(file);
      assertTrue(file.store().isMajorCompactionResult());
      assertEquals(newestInput, file.store().getMaxSequenceId());
      assertEquals(inputs.stream().map(input -> input.getFileName().toString()).collect(Collectors.toSet()),
          ProtobufUtil.toCompactedStoreFiles(file.store().getMetadataValue(HStoreFile.COMPACTION_EVENT_KEY)));
    }
  }

  @Test
  public void markersAreStoredAndAnnounced() throws Exception {
    table.delete(new Delete(bytes("a")).addFamily(F, 4).addColumns(F, bytes("q"), 3));
    table.delete(new Delete(bytes("b")).addFamilyVersion(F, 2).addColumn(F, bytes("q"), 1));
    SERVER.admin().flush(table.getName());
    try (StoreFile file = new StoreFile(onlyFile())) {
      assertEquals(
          List.of("a/f:@4 DeleteFamily", "a/f:q@3 DeleteColumn", "b/f:@2 DeleteFamilyVersion", "b/f:q@1 Delete"),
          file.cells());
      // HBase skips the family markers of a file that denies having any.
      for (byte[] row : List.of(bytes("a"), bytes("b"))) {
        assertTrue(file.mayHoldRow(row));
        assertTrue(file.store().getReader().passesDeleteFamilyBloomFilter(row, 0, row.length));
      }
    }
  }

  @Test
  public void checksumsExposeAFlippedBit() throws Exception {
    table.put(put("r", "f:q", "needle"));
    SERVER.admin().flush(table.getName());
    byte[] content = Files.readAllBytes(onlyFile());
    content[Bytes.indexOf(content, bytes("needle"))] ^= 1;
    Path damaged = Files.write(scratch.getRoot().toPath().resolve(onlyFile().getFileName()), content);
    try (StoreFile file = new StoreFile(damaged)) {
      file.readEveryBlock();
    }
    assertTrue(HFile.getAndResetChecksumFailuresCount() > 0);
  }

  private void assertHoldsWhatWasWritten(StoreFile file) throws Exception {
    assertEquals(written.stream().map(Cells::render).toList(), file.cells());
    file.readEveryBlock();
    assertMetadata(file);
    assertSeeks(file);
    assertBloomFilter(file);
  }

  private void assertMetadata(StoreFile file) throws IOException {
    assertEquals(3, file.hfile().getTrailer().getMajorVersion());
    assertEquals(written.size(), file.hfile().getEntries());
    assertSameKey(written.first(), file.store().getFirstKey().orElseThrow());
    assertSameKey(written.last(), file.store().getLastKey().orElseThrow());
    assertEquals(written.stream().mapToLong(Cell::getTimestamp).min(), file.store().getMinimumTimestamp());
    assertEquals(written.stream().mapToLong(Cell::getTimestamp).max(), file.store().getMaximumTimestamp());
    assertTrue(file.store().getMaxSequenceId() > 0);
    double shareBeforeMidKey = (double) written.headSet(file.hfile().midKey().orElseThrow()).size() / written.size();
    assertEquals(0.5, shareBeforeMidKey, 0.1);
  }

  private void assertSeeks(StoreFile file) throws IOException {
    assertTrue("index levels", file.hfile().getTrailer().getNumDataIndexLevels() >= 3);
    try (HFileScanner scanner = file.newScanner()) {
      for (Cell cell : written) {
        assertEquals(render(cell), 0, scanner.seekTo(cell));
        assertSameKey(cell, scanner.getCell());
      }
      for (Cell cell : written.stream().skip(1).filter(cell -> random.nextInt(10) == 0).toList()) {
        assertTrue(scanner.seekBefore(cell));
        assertSameKey(written.lower(cell), scanner.getCell());
      }
    }
  }

  private void assertBloomFilter(StoreFile file) throws ReflectiveOperationException {
    StoreFileReader reader = file.store().getReader();
    assertEquals(BloomType.ROW, reader.getBloomFilterType());
    assertTrue("Bloom chunks", ((CompoundBloomFilter) reader.getGeneralBloomFilter()).getNumChunks() > 1);
    for (Cell cell : written) {
      assertTrue(render(cell), file.mayHoldRow(CellUtil.cloneRow(cell)));
    }
    int falsePositives = 0;
    for (int i = 0; i < 1000; i++) {
      falsePositives += file.mayHoldRow(randomRow()) ? 1 : 0;
    }
    assertTrue(falsePositives + " false positives in 1000", falsePositives < 50);
  }

  private static void assertSameKey(Cell expected, Cell actual) {
    assertEquals(expected + " against " + actual, 0, CellComparator.getInstance().compare(expected, actual, true));
  }

  private void writeAndFlush(int rows) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      Put put = new Put(randomRow());
      put.addColumn(F, bytes("q"), 100, randomBytes(random.nextInt(60)));
      put.addColumn(F, bytes("q"), 101 + random.nextInt(3), randomBytes(random.nextInt(60)));
      if (i % 5 == 0) {
        put.addColumn(F, randomBytes(2), 100, new byte[0]);
      }
      written.addAll(put.getFamilyCellMap().get(F));
      puts.add(put);
    }
    table.put(puts);
    SERVER.admin().flush(table.getName());
  }

  /** High bits and every length modulo four, since HBase's hash takes a key's last bytes as signed. */
  private byte[] randomRow() {
    return randomBytes(6 + random.nextInt(8));
  }

  private byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return bytes;
  }

  private List<Path> files() {
    return SERVER.process().storeFiles(table.getName(), "f");
  }

  private Path onlyFile() {
    List<Path> files = files();
    assertEquals(files.toString(), 1, files.size());
    return files.get(0);
  }
}
