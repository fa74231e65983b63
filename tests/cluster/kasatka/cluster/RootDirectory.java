package kasatka.cluster;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import kasatka.support.StoreFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.io.hfile.HFile;

/** Checks that what Kasatka wrote can be read without Kasatka. */
public final class RootDirectory {
  private static final String HFILE_NAME = "[0-9a-f]{32}(_SeqId_\\d+_)?";
  private static final String STAGING = "/.tmp/";

  private RootDirectory() {}

  /**
   * Reads each file to its end with Hadoop's client, which verifies checksums, and each HFile with HBase's reader.
   * Nothing may be writing. Returns the number of HFiles.
   */
  public static int readAll(String root) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    FileSystem fileSystem = new Path(root).getFileSystem(conf);
    int hfiles = 0;
    for (RemoteIterator<LocatedFileStatus> files = fileSystem.listFiles(new Path(root), true); files.hasNext();) {
      LocatedFileStatus file = files.next();
      Path path = file.getPath();
      try (FSDataInputStream in = fileSystem.open(path)) {
        // The NameNode knows only part of the length of a file that was never closed.
        assertTrue(path + " ends early", in.transferTo(OutputStream.nullOutputStream()) >= file.getLen());
      }
      if (path.getName().matches(HFILE_NAME) && !path.toString().contains(STAGING)) {
        readHFile(path);
        hfiles++;
      }
    }
    return hfiles;
  }

  private static void readHFile(Path path) throws IOException {
    HFile.getAndResetChecksumFailuresCount();
    try (StoreFile file = new StoreFile(path.toUri())) {
      file.readEveryBlock();
      assertEquals("cells of " + path, file.hfile().getEntries(), file.cells().size());
    }
    assertEquals("bad checksums in " + path, 0, HFile.getAndResetChecksumFailuresCount());
  }
}
