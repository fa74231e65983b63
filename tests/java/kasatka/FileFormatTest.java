package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Server;
import kasatka.support.StoreFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.ChecksumType;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** HBase writes a file in each format, Kasatka loads it and writes it again in the same one, and HBase reads that. */
@RunWith(Parameterized.class)
public class FileFormatTest {
  @ClassRule
  public static final Server SERVER = Server.kasatka();

  private static final String PREFIX_LENGTH = "RowPrefixBloomFilter.prefix_length";
  private static final long CENTURY_MILLIS = 100L * 365 * 86_400_000;
  private static final int BLOCK_BYTES = 2048;

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Rule
  public final TemporaryFolder input = new TemporaryFolder();

  @Parameterized.Parameter
  public Format format;

  /** One way to write a file. */
  public record Format(Algorithm codec, DataBlockEncoding encoding, BloomType bloom, ChecksumType checksum,
      boolean tags) {
  }

  /** Every codec that the peer can run with every encoding. The rest vary among those. */
  @Parameterized.Parameters(name = "{0}")
  public static List<Format> formats() {
    List<Format> formats = new ArrayList<>();
    for (Algorithm codec : List.of(Algorithm.NONE, Algorithm.GZ, Algorithm.SNAPPY, Algorithm.LZ4)) {
      for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
        int n = formats.size();
        formats.add(new Format(codec, encoding, BloomType.values()[n % 4],
            n % 3 == 0 ? ChecksumType.CRC32 : ChecksumType.CRC32C, n % 2 == 0));
      }
    }
    return formats;
  }

  @Test
  public void goesBothWays() throws Exception {
    List<Cell> cells = randomCells();
    List<String> expected = cells.stream().map(Cells::render).toList();
    Table table = SERVER.create(schema(SERVER.newName(),
        family("f").setMaxVersions(100).setCompressionType(format.codec).setDataBlockEncoding(format.encoding)
            .setBloomFilterType(format.bloom).setBlocksize(BLOCK_BYTES).setConfiguration(PREFIX_LENGTH, "3")
            .setConfiguration("hbase.hstore.checksum.algorithm", format.checksum.getName())
            .setConfiguration("hfile.index.block.max.size", "512")
            .setConfiguration("io.storefile.bloom.block.size", "256")));
    writeWithHBase(cells);
    BulkLoadHFiles.create(SERVER.configuration())
        .bulkLoad(table.getName(), new org.apache.hadoop.fs.Path(input.getRoot().toURI()));
    assertEquals(expected, render(scan(table, new Scan().readAllVersions())));
    List<Get> gets = cells.stream().map(FileFormatTest::getOf).toList();
    assertEquals(expected, render(List.of(table.get(gets))));

    Await.majorCompaction(SERVER.admin(), table.getName());
    long checksumFailures = HFile.getChecksumFailuresCount();
    try (StoreFile file = new StoreFile(onlyFileOf(table))) {
      assertEquals(format.codec, file.hfile().getTrailer().getCompressionCodec());
      assertEquals(format.encoding, file.hfile().getDataBlockEncoding());
      assertEquals(format.bloom, file.store().getReader().getBloomFilterType());
      assertEquals(expected, file.cells());
      file.readEveryBlock();
      assertFindsEach(file, cells);
      if (format.bloom != BloomType.NONE) {
        assertBloomFilterWorks(file, cells);
      }
    }
    assertEquals(checksumFailures, HFile.getChecksumFailuresCount());
  }

  private static void assertFindsEach(StoreFile file, List<Cell> cells) throws Exception {
    try (HFileScanner scanner = file.newScanner()) {
      for (Cell cell : cells) {
        assertEquals(0, scanner.seekTo(cell));
        assertEquals(Cells.text(PrivateCellUtil.cloneTags(cell)),
            Cells.text(PrivateCellUtil.cloneTags(scanner.getCell())));
      }
    }
  }

  private static void assertBloomFilterWorks(StoreFile file, List<Cell> cells) throws Exception {
    int turnedAway = 0;
    for (Cell cell : cells) {
      assertTrue(render(cell), file.mayHold(CellUtil.cloneRow(cell), CellUtil.cloneQualifier(cell)));
      byte[] absent = Bytes.add(Bytes.head(CellUtil.cloneRow(cell), 1), bytes("!"), CellUtil.cloneRow(cell));
      turnedAway += file.mayHold(absent, bytes("q")) ? 0 : 1;
    }
    assertTrue(turnedAway >= cells.size() / 2);
  }

  private static Get getOf(Cell cell) {
    return new Get(CellUtil.cloneRow(cell)).addColumn(bytes("f"), CellUtil.cloneQualifier(cell))
        .setTimestamp(cell.getTimestamp());
  }

  /** Neighbours share rows, qualifiers, timestamps and values or not, in every mix. One value needs several chunks. */
  private List<Cell> randomCells() {
    Random random = new Random(format.toString().hashCode());
    long[] timestamps = {0, 255, 1_700_000_000_000L, 1_700_000_000_001L, 1_700_000_070_000L, Long.MAX_VALUE / 2};
    TreeSet<Cell> cells = new TreeSet<>(CellComparator.getInstance());
    while (cells.size() < 1200) {
      byte[] row = bytes(random.nextInt(300) + "x".repeat(random.nextInt(20) == 0 ? 300 : 0));
      byte[] value = new byte[cells.size() == 7 ? 600_000 : random.nextInt(3) * 20];
      if (random.nextBoolean()) {
        random.nextBytes(value);
      }
      // More distinct tags than HBase's dictionary holds, in a block that has room for them.
      Tag[] tags = new Tag[!format.tags ? 0 : cells.size() == 9 ? 400 : random.nextInt(2)];
      for (int i = 0; i < tags.length; i++) {
        tags[i] = new ArrayBackedTag(TagType.TTL_TAG_TYPE,
            Bytes.toBytes(CENTURY_MILLIS + random.nextInt(tags.length == 1 ? 3 : 200)));
      }
      cells.add(new KeyValue(row, bytes("f"), bytes("qqq".substring(random.nextInt(4))),
          timestamps[random.nextInt(timestamps.length)], value, tags));
    }
    return List.copyOf(cells);
  }

  private void writeWithHBase(List<Cell> cells) throws IOException {
    Configuration conf = SERVER.configuration();
    conf.setInt(PREFIX_LENGTH, 3);
    conf.setInt("hfile.index.block.max.size", 512);
    conf.setInt("io.storefile.bloom.block.size", 256);
    StoreFileWriter writer = new StoreFileWriter.Builder(conf, FileSystem.getLocal(conf).getRaw())
        .withOutputDir(new org.apache.hadoop.fs.Path(input.newFolder("f").toURI())).withBloomType(format.bloom)
        .withFileContext(new HFileContextBuilder().withCompression(format.codec).withDataBlockEncoding(format.encoding)
            .withChecksumType(format.checksum).withBlockSize(BLOCK_BYTES).withIncludesTags(format.tags)
            .withCompressTags(format.codec.ordinal() % 2 == 0).withIncludesMvcc(format.codec != Algorithm.GZ).build())
        .build();
    for (Cell cell : cells) {
      writer.append(cell);
    }
    writer.appendMetadata(0, false);
    writer.close();
  }

  private static Path onlyFileOf(Table table) throws IOException {
    Path folder = SERVER.rootFolder().resolve("data/default/" + table.getName())
        .resolve(SERVER.locate(table.getName()).getRegion().getEncodedName()).resolve("f");
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> all = files.toList();
      assertEquals(1, all.size());
      return all.get(0);
    }
  }
}
