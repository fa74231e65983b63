import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Hadoop's own NameNode and DataNodes, any number of them in one JVM. */
public final class Hdfs {
  private static final long POLL_MILLIS = 20;

  private Hdfs() {}

  /** Takes a folder, the NameNode's port, the numbers of NameNodes (0 or 1) and DataNodes to run, and settings. */
  public static void main(String[] args) {
    try {
      String url = "hdfs://localhost:" + args[1];
      Configuration conf = new HdfsConfiguration();
      conf.set("fs.defaultFS", url);
      for (String setting : List.of(args).subList(4, args.length)) {
        conf.set(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
      }
      start(conf, new File(args[0]), args[2].equals("1"), Integer.parseInt(args[3]));
      System.out.println("ready " + url);
      Thread.currentThread().join();
    } catch (Exception e) {
      e.printStackTrace();
      System.exit(1); // What has started would keep the JVM alive.
    }
  }

  private static void start(Configuration conf, File folder, boolean withNameNode, int dataNodes) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true); // Lets the nodes share a JVM.
    conf.set("hadoop.tmp.dir", new File(folder, "tmp").getPath());
    NameNode nameNode = withNameNode ? startNameNode(new Configuration(conf), new File(folder, "name")) : null;
    List<DataNode> started = new ArrayList<>();
    for (int i = 1; i <= dataNodes; i++) {
      Configuration own = new Configuration(conf);
      own.set("dfs.datanode.data.dir", new File(folder, "data" + i).toURI().toString());
      started.add(DataNode.createDataNode(new String[0], own));
    }
    while (!started.stream().allMatch(node -> node.isDatanodeFullyStarted(true))
        || withNameNode && dataNodes > 0 && nameNode.isInSafeMode()) {
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static NameNode startNameNode(Configuration conf, File folder) throws Exception {
    conf.set("dfs.namenode.name.dir", folder.toURI().toString());
    if (!folder.exists()) {
      NameNode.format(new Configuration(conf));
    }
    return NameNode.createNameNode(new String[0], conf);
  }
}
