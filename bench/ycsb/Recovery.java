package kasatka.bench;

import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.OpenFileEntry;
import org.apache.hadoop.hdfs.protocol.OpenFilesIterator.OpenFilesType;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;

/** Times the recovery of the storage table's regions from a killed server, by the same evidence for either product. */
final class Recovery {
  private static final long POLL_MILLIS = 20;

  private final Connection connection;
  private ServerName victim;

  Recovery(Connection connection) {
    this.connection = connection;
  }

  /** Moves every region to a server with no system table, whose recovery would come first. Returns its port. */
  String gather() throws IOException, InterruptedException {
    try (Admin admin = connection.getAdmin()) {
      admin.balancerSwitch(false, true);
      for (ServerName server : admin.getRegionServers()) {
        if (admin.getRegions(server).stream().noneMatch(region -> region.getTable().isSystemTable())) {
          victim = server;
        }
      }
      Set<RegionInfo> elsewhere = new HashSet<>(admin.getRegions(Storage.NAME));
      int regions = elsewhere.size();
      admin.getRegions(victim).forEach(elsewhere::remove);
      for (RegionInfo region : elsewhere) {
        admin.move(region.getEncodedNameAsBytes(), victim);
      }
      while (admin.getRegions(victim).size() < regions) {
        Thread.sleep(POLL_MILLIS);
      }
    }
    UserTable.flush(connection, Storage.NAME);
    return Integer.toString(victim.getPort());
  }

  /**
   * Kills the server. Returns the nanoseconds until the NameNode has none of its logs open, which ends the recovery of
   * their leases, and until each region has answered a get.
   */
  String time(String root, long pid) throws IOException, InterruptedException {
    DistributedFileSystem hdfs = (DistributedFileSystem) new Path(root).getFileSystem(connection.getConfiguration());
    Set<Long> logs = openFiles(hdfs, new Path(root).toUri().getPath() + "/WALs/" + victim);
    if (logs.isEmpty()) {
      throw new IOException(victim + " has no open log");
    }
    try (RegionLocator locator = connection.getRegionLocator(Storage.NAME)) {
      Set<RegionInfo> silent = new HashSet<>();
      locator.getAllRegionLocations().forEach(location -> silent.add(location.getRegion()));

      long killed = System.nanoTime();
      ProcessHandle.of(pid).orElseThrow().destroyForcibly();
      while (!Collections.disjoint(logs, openFiles(hdfs, "/"))) {
        Thread.sleep(POLL_MILLIS);
      }
      long closed = System.nanoTime();
      strikeServed(locator, silent);
      if (silent.isEmpty()) {
        throw new IOException("all regions were served before the log was seen to be closed");
      }
      while (!silent.isEmpty()) {
        Thread.sleep(POLL_MILLIS);
        strikeServed(locator, silent);
      }
      return (closed - killed) + " " + (System.nanoTime() - killed);
    }
  }

  /** By id, since a dead server's folder is renamed. */
  private static Set<Long> openFiles(DistributedFileSystem hdfs, String folder) throws IOException {
    Set<Long> ids = new HashSet<>();
    RemoteIterator<OpenFileEntry> files = hdfs.listOpenFiles(EnumSet.of(OpenFilesType.ALL_OPEN_FILES), folder);
    while (files.hasNext()) {
      ids.add(files.next().getId());
    }
    return ids;
  }

  private void strikeServed(RegionLocator locator, Set<RegionInfo> silent) throws IOException {
    for (HRegionLocation location : locator.getAllRegionLocations()) {
      if (silent.contains(location.getRegion()) && answers(location)) {
        silent.remove(location.getRegion());
      }
    }
  }

  /** One call with no retry, since the client's pauses between tries would be measured. */
  private boolean answers(HRegionLocation location) throws IOException {
    if (location.getServerName() == null || location.getServerName().equals(victim)) {
      return false;
    }
    RegionInfo region = location.getRegion();
    Get get = new Get(Bytes.add(region.getStartKey(), new byte[1]));
    try {
      ((ClusterConnection) connection).getClient(location.getServerName())
          .get(null, RequestConverter.buildGetRequest(region.getRegionName(), get));
      return true;
    } catch (ServiceException notYet) {
      return false;
    }
  }
}
