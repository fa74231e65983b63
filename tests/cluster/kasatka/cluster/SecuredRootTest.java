package kasatka.cluster;

import static kasatka.cluster.Logins.READER;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.values;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import kasatka.support.Errors;
import kasatka.support.Rpc;
import kasatka.support.StoreFile;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.access.AccessControlClient;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** What authentication does to a root directory on HDFS and to its znodes, and what may be loaded into it. */
public class SecuredRootTest {
  private static final TableName TABLE = TableName.valueOf("t");

  @Rule
  public final Cluster cluster = new Cluster();

  @Rule
  public final TemporaryFolder local = new TemporaryFolder();

  private Nodes nodes;
  private Logins logins;
  private FileSystem hdfs;

  @Before
  public void prepare() throws Exception {
    nodes = Cluster.nodes();
    logins = cluster.own(new Logins.Certificates());
  }

  @Test
  public void authenticationIsTurnedOnGivenANewSecretAndTurnedOff() throws Exception {
    start(new Logins());
    TableName table = TableName.valueOf("t");
    cluster.create(table.getNameAsString()).put(put("r", "f:q", "kept"));
    Znodes znodes = cluster.own(new Znodes(nodes));
    Path secret = new Path(nodes.root(), "kasatka.secret");
    assertFalse(hdfs.exists(secret));
    assertJoinerSays("have authentication off", logins, nodes.root());

    permit(new Path(nodes.root()), "755"); // As earlier releases left it.
    restart(logins);
    znodes.assertGuarded(table);
    assertPrivate(hdfs.getFileStatus(new Path(nodes.root())));
    assertJoinerSays("have authentication on", new Logins(), nodes.root());
    assertJoinerSays("denies access to " + nodes.znodeParent(), logins, nodes.root() + "-other");

    nodes.stop(nodes.masters());
    nodes.stop(Nodes.REGION_SERVERS);
    Cluster.Outcome repair = Cluster.run(Cluster.command(placeOf(nodes.root()), "check", "--repair"));
    assertEquals(repair.output(), 0, repair.status());
    assertJoinerSays("denies access", logins, nodes.root() + "-other");
    String first = contentsOf(secret);
    Path old = secret.suffix(".old");
    assertTrue(hdfs.rename(secret, old));
    restart(logins);
    znodes.assertGuarded(table);
    assertNotEquals(first, contentsOf(secret));
    assertFalse(hdfs.exists(old));
    Path stolen = new Path(nodes.root() + "-other", secret.getName());
    try (var out = hdfs.create(stolen)) {
      out.writeBytes(first);
    }
    assertJoinerSays("is open to all", logins, stolen.getParent().toString());
    permit(stolen, "600");
    assertJoinerSays("denies access", logins, stolen.getParent().toString());

    restart(new Logins());
    znodes.assertOpen();
  }

  @Test
  public void bulkLoadActsOnHdfsAsItsCaller() throws Throwable {
    start(logins);
    Table table = cluster.create("t");
    AccessControlClient.grant(cluster.connection(), TABLE, READER, null, null, Action.CREATE, Action.READ);
    Connection reader = cluster.connectAs(READER);
    Rpc rpc = new Rpc(reader, cluster.locate(TABLE, ""));

    Path others = write("others", "a");
    permit(others, "600");
    assertThrows(AccessDeniedException.class, () -> rpc.bulkLoad("f", others.toString()));
    permit(others, "644");
    permit(others.getParent(), "700");
    assertThrows(AccessDeniedException.class, () -> rpc.bulkLoad("f", others.toString()));
    assertThrows(AccessDeniedException.class, () -> rpc.bulkLoad("f", others + "-missing"));
    Errors.assertRefused("inside the root", () -> rpc.bulkLoad("f", nodes.root() + "/kasatka.secret"));
    assertEquals(List.of(), scan(table, new Scan()));
    permit(others.getParent(), "755");
    assertTrue(rpc.bulkLoad("f", others.toString()));
    assertTrue("it was not the reader's to remove", hdfs.exists(others));

    Path own = write("own", "b");
    for (Path path : List.of(own, own.getParent())) {
      hdfs.setOwner(path, READER, null);
      permit(path, "700");
    }
    BulkLoadHFiles.create(reader.getConfiguration()).bulkLoad(TABLE, own.getParent().getParent());
    assertFalse(hdfs.exists(own));

    String input = Files.writeString(local.newFile("in.csv").toPath(), "HBASE_ROW_KEY,f:q\nc,v\n").toString();
    List<String> settings = new ArrayList<>(logins.clientSettings(READER));
    settings.addAll(placeOf(nodes.root()));
    Cluster.Outcome imported = Cluster.run(Cluster.command(settings, "import", "t", input, "--bulk"));
    assertEquals(imported.output(), 0, imported.status());
    assertEquals(List.of("a", "b", "c"), rows(scan(table, new Scan())));
    assertPrivate(hdfs.getFileStatus(new Path(nodes.root(), "data")));
  }

  private void start(Logins how) throws Exception {
    cluster.start(true, how);
    hdfs = new Path(nodes.root()).getFileSystem(cluster.configuration());
  }

  private void restart(Logins how) throws Exception {
    cluster.restart(how);
    assertEquals(List.of("kept"), values(cluster.connection().getTable(TABLE).get(get("r"))));
  }

  private List<String> placeOf(String root) {
    return List.of("hbase.rootdir=" + root, "hbase.zookeeper.quorum=" + nodes.quorum(),
        "zookeeper.znode.parent=" + nodes.znodeParent());
  }

  /** Starts one more region server, which must not get in. */
  private void assertJoinerSays(String words, Logins how, String root) throws Exception {
    List<String> settings = new ArrayList<>(how.serverSettings());
    settings.addAll(placeOf(root));
    String freeOffset = Integer.toString(nodes.portOffset() + Nodes.REGION_SERVERS.size());
    Process joiner = new ProcessBuilder(Cluster.command(settings, "regionserver", "--port-offset", freeOffset))
        .redirectErrorStream(true).start();
    try {
      String said = joiner.inputReader().lines()
          .filter(line -> line.matches("ready.*|.*(cannot|waiting to) (join|use).*")).findFirst().orElse("nothing");
      assertTrue(said, said.contains(words));
    } finally {
      joiner.destroy();
      joiner.waitFor();
    }
  }

  private Path write(String folder, String row) throws IOException {
    Path file = new Path(nodes.root() + "-" + folder, "f/file");
    StoreFile.write(file.toUri(), "f", "v", row);
    return file;
  }

  private void permit(Path path, String mode) throws IOException {
    hdfs.setPermission(path, new FsPermission(mode));
  }

  private String contentsOf(Path file) throws IOException {
    try (InputStream in = hdfs.open(file)) {
      return new String(in.readAllBytes(), StandardCharsets.US_ASCII);
    }
  }

  private void assertPrivate(FileStatus entry) throws IOException {
    assertEquals(entry.getPath().toString(), entry.isFile() ? "rw-------" : "rwx------",
        entry.getPermission().toString());
    if (entry.isDirectory()) {
      for (FileStatus child : hdfs.listStatus(entry.getPath())) {
        assertPrivate(child);
      }
    }
  }
}
