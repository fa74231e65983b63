package kasatka.cluster;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.protobuf.ProtobufMagic;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ZooKeeperProtos.DeprecatedTableState;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** The cluster's znodes, as one with no password finds them. */
final class Znodes implements AutoCloseable {
  private static final int ANY_VERSION = -1;
  private static final List<String> FOR_CLIENTS = List.of("", "/hbaseid", "/master", "/meta-region-server", "/rs");
  private static final List<String> FOR_SERVERS = List.of("/backup-masters", "/kasatka-root", "/table");

  private final String parent;
  private final ZooKeeper session;

  Znodes(Nodes nodes) throws IOException {
    parent = nodes.znodeParent();
    ZKClientConfig config = new ZKClientConfig();
    config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    session = new ZooKeeper(nodes.quorum(), (int) Cluster.SESSION_TIMEOUT.toMillis() * 5, event -> { }, config);
  }

  /** As HBase's 1.x clients read it, or "none". */
  String stateOf(TableName table) throws Exception {
    String path = parent + "/table/" + table;
    if (session.exists(path, false) == null) {
      return "none";
    }
    byte[] data = session.getData(path, false, null);
    int magic = ProtobufMagic.lengthOfPBMagic();
    return DeprecatedTableState.parser().parseFrom(data, magic, data.length - magic).getState().name();
  }

  void assertGuarded(TableName table) throws Exception {
    assertEquals("ENABLED", stateOf(table));
    assertUnchangeable(parent + "/table/" + table);
    assertEquals(FOR_CLIENTS.size() - 1 + FOR_SERVERS.size(), session.getChildren(parent, false).size());
    for (String name : FOR_CLIENTS) {
      session.getData(parent + name, false, null);
      assertUnchangeable(parent + name);
    }
    String server = "/rs/" + session.getChildren(parent + "/rs", false).get(0);
    for (String name : List.of(FOR_SERVERS.get(0), FOR_SERVERS.get(1), FOR_SERVERS.get(2), server)) {
      assertThrows(name, NoAuthException.class, () -> session.getData(parent + name, false, null));
      assertUnchangeable(parent + name);
    }
  }

  void assertOpen() throws Exception {
    for (String path : ZKUtil.listSubTreeBFS(session, parent)) {
      assertEquals(path, Ids.OPEN_ACL_UNSAFE, session.getACL(path, null));
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void assertUnchangeable(String path) {
    assertThrows(path, NoAuthException.class, () -> session.setData(path, new byte[0], ANY_VERSION));
    assertThrows(path, NoAuthException.class, () -> session.setACL(path, Ids.OPEN_ACL_UNSAFE, ANY_VERSION));
    assertThrows(path, NoAuthException.class,
        () -> session.create(path + "/new", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL));
    if (!path.equals(parent)) {
      assertThrows(path, NoAuthException.class, () -> session.delete(path, ANY_VERSION));
    }
  }
}
