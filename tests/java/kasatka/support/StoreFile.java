package kasatka.support;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.render;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.fs.HFileSystem;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.util.Bytes;

/** One of the server's files, opened by HBase's own readers with their checksum verification on. */
public final class StoreFile implements AutoCloseable {
  private final HStoreFile store;
  private final HFile.Reader hfile;
  private final Configuration conf = HBaseConfiguration.create();

  public StoreFile(Path file) throws IOException {
    this(file.toUri());
  }

  public StoreFile(URI file) throws IOException {
    FileSystem.setDefaultUri(conf, file.resolve("/"));
    FileSystem fileSystem = new HFileSystem(conf, true);
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file);
    hfile = HFile.createReader(fileSystem, path, CacheConfig.DISABLED, true, conf);
    StoreFileInfo info = StoreFileInfo.createStoreFileInfoForHFile(conf, fileSystem, path, true);
    store = new HStoreFile(info, BloomType.ROW, CacheConfig.DISABLED);
    store.initReader();
  }

  /** Has HBase's writer make a file to bulk load, in which each row has the cell q@1. */
  public static void write(URI file, String family, String value, String... rows) throws IOException {
    write(file, family, value, new Tag[0], rows);
  }

  public static void write(URI file, String family, String value, Tag[] tags, String... rows) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    FileSystem fileSystem = FileSystem.get(file, conf);
    try (HFile.Writer writer = HFile.getWriterFactoryNoCache(conf)
        .withPath(fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem,
            new org.apache.hadoop.fs.Path(file))
        .withFileContext(new HFileContextBuilder().withBlockSize(1024).withIncludesTags(tags.length > 0).build())
        .create()) {
      for (String row : rows) {
        writer.append(new KeyValue(bytes(row), bytes(family), bytes("q"), 1, bytes(value), tags));
      }
    }
  }

  public HFile.Reader hfile() {
    return hfile;
  }

  public HStoreFile store() {
    return store;
  }

  public HFileScanner newScanner() {
    return hfile.getScanner(conf, false, true);
  }

  public List<String> cells() throws IOException {
    List<String> cells = new ArrayList<>();
    try (HFileScanner scanner = newScanner()) {
      for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
        cells.add(render(scanner.getCell()));
      }
    }
    return cells;
  }

  /** Reads each block that opening the file did not. HBase only counts a bad checksum, and then reads on. */
  public void readEveryBlock() throws IOException {
    long offset = 0;
    while (offset < hfile.getTrailer().getLoadOnOpenDataOffset()) {
      HFileBlock block = hfile.readBlock(offset, -1, false, true, false, false, null, null);
      offset += block.getOnDiskSizeWithHeader();
      block.release();
    }
  }

  /** Asks what a region server asks before it reads the file for a get. */
  public boolean mayHoldRow(byte[] row) throws ReflectiveOperationException {
    return mayHold(row, new byte[0]);
  }

  public boolean mayHold(byte[] row, byte[] qualifier) throws ReflectiveOperationException {
    SortedSet<byte[]> columns = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    columns.add(qualifier);
    Method passes = StoreFileReader.class.getDeclaredMethod("passesBloomFilter", Scan.class, SortedSet.class);
    passes.setAccessible(true);
    return (Boolean) passes.invoke(store.getReader(), new Scan(new Get(row)), columns);
  }

  @Override
  public void close() throws IOException {
    hfile.close();
    store.closeStoreFile(true);
  }
}
