package kasatka.chaos;

import java.io.IOException;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import kasatka.support.Await;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;

/** Moves, splits, merges, flushes and compacts in the background. A change may be refused, but must not hang. */
final class RegionChanges {
  private static final int FEWEST_REGIONS = 2;

  private final Connection connection;
  private final List<Workload> workloads;
  private final Map<String, Long> made = new ConcurrentHashMap<>();
  private final Workers threads = new Workers();
  private final AtomicInteger underWay = new AtomicInteger();

  RegionChanges(Connection connection, List<Workload> workloads) {
    this.connection = connection;
    this.workloads = workloads;
  }

  void begin(String change, long seed) {
    Random random = new Random(seed);
    Workload workload = workloads.get(random.nextInt(workloads.size()));
    underWay.incrementAndGet();
    threads.start(() -> {
      String outcome;
      try (Admin admin = connection.getAdmin(); RegionLocator locator = connection.getRegionLocator(workload.table)) {
        outcome = make(change, admin, locator, workload.someRow(random), random) ? "made" : "not made";
      } catch (IOException | ExecutionException refusal) {
        outcome = refusal.toString().lines().findFirst().orElseThrow();
      } finally {
        underWay.decrementAndGet();
      }
      System.err.printf("%s %s of %s: %s%n", LocalTime.now(), change, workload.table, outcome);
    });
  }

  /** Returns how many of each have been made. */
  Map<String, Long> awaitAll() throws Exception {
    Await.until("the changes to regions end", Workload.PATIENCE, () -> underWay.get() == 0);
    threads.join();
    return made;
  }

  private boolean make(String change, Admin admin, RegionLocator locator, byte[] row, Random random) throws Exception {
    HRegionLocation location = locator.getRegionLocation(row, true);
    RegionInfo region = location.getRegion();
    switch (change) {
      case "move" -> {
        List<ServerName> others =
            admin.getRegionServers().stream().filter(one -> !one.equals(location.getServerName())).sorted().toList();
        if (others.isEmpty()) {
          return false;
        }
        admin.move(region.getEncodedNameAsBytes(), others.get(random.nextInt(others.size())));
        if (locator.getRegionLocation(row, true).getServerName().equals(location.getServerName())) {
          return false;
        }
      }
      case "split" -> {
        if (Arrays.equals(row, region.getStartKey())) {
          return false;
        }
        admin.splitRegionAsync(region.getRegionName(), row).get();
      }
      case "merge" -> {
        List<RegionInfo> regions = admin.getRegions(locator.getName());
        if (regions.size() <= FEWEST_REGIONS) {
          return false;
        }
        int left = random.nextInt(regions.size() - 1);
        admin.mergeRegionsAsync(
            new byte[][] {regions.get(left).getRegionName(), regions.get(left + 1).getRegionName()}, false).get();
      }
      case "flush" -> admin.flush(locator.getName());
      case "compact" -> admin.majorCompactRegion(region.getRegionName());
      default -> throw new IllegalArgumentException(change);
    }
    made.merge(change, 1L, Long::sum);
    return true;
  }
}
