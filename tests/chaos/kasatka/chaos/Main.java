package kasatka.chaos;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kasatka.cluster.Clients;
import kasatka.support.Await;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.ipc.RpcClient;

/**
 * Runs the workloads on the ZooKeeper quorum that it is given, and obeys the commands on stdin. Each answer is `done`
 * and any NAME=VALUE, with tabs between. At the first failure it exits.
 */
public final class Main {
  private static final int RETRIES = 300; // For over two minutes.
  private static final int CALL_TIMEOUT_MILLIS = 120_000; // With all its retries.
  private static final int CONNECT_TIMEOUT_MILLIS = 2000;

  private final Connection connection;
  private final List<Workload> workloads = new ArrayList<>();
  private final RegionChanges changes;
  private LinkedNodes nodes;

  private Main(String quorum) throws IOException {
    Configuration conf = Clients.persistent();
    conf.set(HConstants.ZOOKEEPER_QUORUM, quorum);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, RETRIES);
    conf.setInt("zookeeper.recovery.retry", RETRIES);
    conf.setInt(RpcClient.SOCKET_TIMEOUT_CONNECT, CONNECT_TIMEOUT_MILLIS);
    conf.setInt(HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD, CALL_TIMEOUT_MILLIS);
    conf.setInt("zookeeper.registry.async.get.timeout", CALL_TIMEOUT_MILLIS);
    // A ZooKeeper that is starting may accept a connection and never answer. Its client waits for this long.
    conf.setInt(HConstants.ZK_SESSION_TIMEOUT, CONNECT_TIMEOUT_MILLIS);
    connection = ConnectionFactory.createConnection(conf);
    changes = new RegionChanges(connection, workloads);
  }

  public static void main(String[] arguments) {
    try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      Main main = new Main(arguments[0]);
      for (String line; (line = commands.readLine()) != null;) {
        System.out.println(main.obey(line.split(" ", 3)).entrySet().stream().map(field -> "\t" + field)
            .collect(Collectors.joining("", "done", "")));
      }
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
      // Again and in short, for whoever sees only the end of the log.
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        cause.toString().lines().limit(2).forEach(System.err::println);
      }
    }
    System.exit(1);
  }

  private Map<String, Object> obey(String... words) throws Exception {
    Map<String, Object> answer = new LinkedHashMap<>();
    switch (words[0]) {
      case "start" -> start(Double.parseDouble(words[1]), Path.of(words[2]));
      case "change" -> changes.begin(words[1], Long.parseLong(words[2]));
      case "recover" -> {
        answer.putAll(changes.awaitAll());
        awaitServers(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        for (Workload workload : workloads) {
          workload.awaitService();
        }
        answer.put("master", connection.getAdmin().getMaster().getAddress());
        answer.put("nodes", nodes.count());
      }
      case "stop" -> {
        for (Workload workload : workloads) {
          workload.stop();
        }
      }
      case "verify" -> {
        for (Workload workload : workloads) {
          answer.putAll(new TreeMap<>(workload.verify()));
        }
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return answer;
  }

  private void start(double nodesPerSecond, Path histories) throws IOException {
    nodes = new LinkedNodes(connection, TableName.valueOf("nodes"), nodesPerSecond);
    workloads.addAll(List.of(nodes, new Acid(connection), new Histories(connection, histories),
        new Counters(connection, TableName.valueOf("counters"))));
    for (Workload workload : workloads) {
      workload.start();
    }
  }

  private void awaitServers(int regionServers, int standbys) throws Exception {
    Await.until("every server is back", Workload.PATIENCE, () -> {
      ClusterMetrics metrics = connection.getAdmin().getClusterMetrics(
          EnumSet.of(ClusterMetrics.Option.SERVERS_NAME, ClusterMetrics.Option.BACKUP_MASTERS));
      return metrics.getServersName().size() == regionServers && metrics.getBackupMasterNames().size() == standbys;
    });
  }
}
