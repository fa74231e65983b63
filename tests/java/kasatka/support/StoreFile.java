package kasatka.support;

import static kasatka.support.Cells.render;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.fs.HFileSystem;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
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
    FileSystem fileSystem = new HFileSystem(conf, true);
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toUri());
    hfile = HFile.createReader(fileSystem, path, CacheConfig.DISABLED, true, conf);
    StoreFileInfo info = StoreFileInfo.createStoreFileInfoForHFile(conf, fileSystem, path, true);
    store = new HStoreFile(info, BloomType.ROW, CacheConfig.DISABLED);
    store.initReader();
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
