import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;

/** Two NameNodes and Hadoop's own client. Takes a command on each line of its input, and answers with a line. */
public final class NameNodes {
  private final MiniDFSCluster cluster;
  private volatile int active;

  private NameNodes(File folder) throws IOException {
    Configuration conf = new HdfsConfiguration();
    conf.set("hadoop.tmp.dir", new File(folder, "tmp").getPath());
    conf.set("hadoop.security.key.provider.path", "jceks://file" + new File(folder, "keys"));
    conf.setBoolean("dfs.block.access.token.enable", true);
    conf.setInt("dfs.ls.limit", 3);
    conf.setInt("dfs.namenode.lease-recheck-interval-ms", 100);
    cluster = new MiniDFSCluster.Builder(conf, folder).nnTopology(MiniDFSNNTopology.simpleHATopology()).numDataNodes(0)
        .build();
    cluster.transitionToActive(active);
  }

  /** Takes a folder. */
  public static void main(String[] args) {
    try {
      NameNodes nodes = new NameNodes(new File(args[0]));
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        System.out.println("answer " + nodes.obey(List.of(line.split(" "))));
      }
    } catch (Exception e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }

  private Object obey(List<String> words) throws Exception {
    String argument = words.size() > 1 ? words.get(1) : "";
    switch (words.get(0)) {
      case "active":
        return cluster.getNameNodePort(active);
      case "standby":
        return cluster.getNameNodePort(1 - active);
      case "stop":
        cluster.shutdownNameNode(active);
        return "";
      case "start":
        cluster.restartNameNode(active, false);
        cluster.transitionToActive(active);
        return "";
      case "relay":
        return new Relay(cluster.getNameNodePort(active), argument, this::failOver).port();
      case "lease-limit":
        cluster.setLeasePeriod(Long.parseLong(argument), Long.parseLong(argument), active);
        return "";
      case "secured":
        return startSecuredServer();
      case "key":
        cluster.getNamesystem(active).getProvider().createKey(argument, new KeyProvider.Options(new Configuration()));
        return "";
      default:
        try (DistributedFileSystem fs = client(words)) {
          return obeyAsClient(fs, words.get(0), argument, words.get(words.size() - 1));
        }
    }
  }

  /** Words of the form KEY=VALUE are its settings. */
  private DistributedFileSystem client(List<String> words) throws IOException {
    Configuration conf = new HdfsConfiguration();
    words.stream().filter(word -> word.contains("=")).forEach(word -> conf.set(word.split("=")[0], word.split("=")[1]));
    URI uri = URI.create("hdfs://localhost:" + cluster.getNameNodePort(active));
    return (DistributedFileSystem) FileSystem.newInstance(uri, conf);
  }

  private static Object obeyAsClient(DistributedFileSystem fs, String command, String argument, String last)
      throws IOException {
    switch (command) {
      case "safe-mode":
        return fs.setSafeMode(SafeModeAction.valueOf(argument));
      case "put":
        try (OutputStream out = fs.create(new Path(argument))) {
          return Files.copy(new File(last).toPath(), out);
        }
      case "get":
        try (InputStream in = fs.open(new Path(argument))) {
          return Files.write(new File(last).toPath(), in.readAllBytes());
        }
      case "closed":
        return fs.isFileClosed(new Path(argument));
      case "replicas":
        return firstBlock(fs, argument).getLocations().length;
      case "first-replica":
        LocatedBlock block = firstBlock(fs, argument);
        DatanodeInfo node = block.getLocations()[0];
        return node.getDatanodeUuid() + " " + node.getXferAddr() + " " + block.getBlock().getBlockName();
      case "erasure-code":
        fs.mkdirs(new Path(argument));
        fs.setErasureCodingPolicy(new Path(argument), "RS-6-3-1024k");
        return "";
      case "encrypt":
        fs.mkdirs(new Path(argument));
        fs.createEncryptionZone(new Path(argument), last);
        return "";
      default:
        throw new IllegalArgumentException(command);
    }
  }

  private static LocatedBlock firstBlock(DistributedFileSystem fs, String path) throws IOException {
    return fs.getClient().getLocatedFileInfo(path, false).getLocatedBlocks().get(0);
  }

  private void failOver() throws IOException {
    cluster.transitionToStandby(active);
    active = 1 - active;
    cluster.transitionToActive(active);
  }

  /** The RPC server of a NameNode that wants Kerberos refuses a client before the NameNode hears of it. */
  private static int startSecuredServer() throws IOException {
    Configuration conf = new Configuration();
    conf.set("hadoop.security.authentication", "kerberos");
    Server server = new Server("127.0.0.1", 0, LongWritable.class, 1, conf) {
      @Override
      public Writable call(RPC.RpcKind kind, String protocol, Writable request, long time) {
        return request;
      }
    };
    server.start();
    return server.getPort();
  }
}
