package kasatka.cluster;

import static kasatka.cluster.Logins.ADMIN;
import static kasatka.cluster.Logins.READER;
import static kasatka.support.Cells.put;
import static kasatka.support.Errors.assertNames;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kasatka.support.Await;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.ipc.HBaseRpcControllerImpl;
import org.apache.hadoop.hbase.ipc.RpcClient;
import org.apache.hadoop.hbase.ipc.RpcClientFactory;
import org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos.TokenIdentifier;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.SecurityInfo;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessControlClient;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hbase.thirdparty.com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.FileDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.MethodDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Empty;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;
import org.junit.Rule;
import org.junit.Test;

/** A cluster whose servers and users prove who they are, and whose users need grants. */
public class SecurityTest {
  private static final TableName TABLE = TableName.valueOf("guarded");
  private static final List<String> ROWS = List.of("a", "i", "q"); // One on each region server.
  private static final int REST_PORT = 8080;

  @Rule
  public final Cluster cluster = new Cluster();

  private Nodes nodes;
  private Logins logins;

  @Test
  public void withCertificates() throws Throwable {
    start(new Logins.Certificates());
    checkOnlyServersControlServers();
    assertThrows(IOException.class, () -> callControl(logins, "foreign", "ReadClock"));
    checkGrantsHoldEverywhere(List.of(cluster.connectAs(READER)));
  }

  @Test
  public void withKerberos() throws Throwable {
    Logins.Kerberos kerberos = new Logins.Kerberos();
    start(kerberos);
    checkOnlyServersControlServers();

    Connection withTicket = cluster.connectAs(READER);
    User job = User.create(UserGroupInformation.createRemoteUser(READER));
    ClientTokenUtil.obtainAndCacheToken(withTicket, job);
    Connection withToken =
        cluster.own(ConnectionFactory.createConnection(kerberos.configure(cluster.configuration()), job));
    checkGrantsHoldEverywhere(List.of(withTicket, withToken));
  }

  private void start(Logins chosen) throws Exception {
    nodes = Cluster.nodes();
    logins = cluster.own(chosen);
    cluster.start(true, logins);
    cluster.admin().balancerSwitch(false, true);
    Table table = cluster.create(TABLE.getNameAsString(), "h", "p");
    for (String row : ROWS) {
      table.put(put(row, "f:q", "hidden"));
    }
    assertEquals(ROWS.size(), locations().stream().map(HRegionLocation::getServerName).distinct().count());
  }

  private void checkOnlyServersControlServers() throws Exception {
    // The request names no server, which is noticed only once its caller has been let in.
    assertNames("this is localhost",
        assertThrows(IOException.class, () -> callControl(logins, Logins.SERVER, "ReadClock")));
    for (String method : List.of("ReadClock", "Leave")) {
      assertThrows(AccessDeniedException.class, () -> callControl(logins, READER, method));
      assertNames(" needs ", assertThrows(IOException.class, () -> callControl(new Logins(), READER, method)));
    }
    try (Znodes znodes = new Znodes(nodes)) {
      znodes.assertGuarded(TABLE);
    }
    List<String> byZooKeeper = new ArrayList<>(logins.clientSettings(ADMIN));
    byZooKeeper.add("hbase.zookeeper.quorum=" + nodes.quorum());
    byZooKeeper.add("zookeeper.znode.parent=" + nodes.znodeParent());
    assertEquals(0, Cluster.run(Cluster.command(byZooKeeper, "check")).status());
    assertEquals(2, cluster.check(new Logins(), ADMIN).status());
    assertEquals(2, cluster.check(logins, READER).status());
  }

  private void checkGrantsHoldEverywhere(List<Connection> readers) throws Throwable {
    assertReads(false, readers);
    AccessControlClient.grant(cluster.connection(), TABLE, READER, null, null, Action.READ);
    assertReads(true, readers);

    String restarted = nodes.nameOf(locations().get(0).getServerName());
    List<String> victims = List.of(cluster.activeMaster(), restarted);
    nodes.kill(victims);
    nodes.start(victims);
    Await.until("the region is on the server that restarted", () -> moveFirstRegionTo(restarted));
    assertReads(true, readers);

    AccessControlClient.revoke(cluster.connection(), TABLE, READER, null, null, Action.READ);
    assertReads(false, readers);
  }

  private boolean moveFirstRegionTo(String name) throws IOException {
    for (ServerName server : cluster.admin().getRegionServers()) {
      if (nodes.nameOf(server).equals(name)) {
        cluster.admin().move(locations().get(0).getRegion().getEncodedNameAsBytes(), server);
        return server.equals(locations().get(0).getServerName());
      }
    }
    return false;
  }

  /** Asks each region's server itself, with no retry, and then the gateway of one server for all. */
  private void assertReads(boolean allowed, List<Connection> readers) throws Exception {
    for (String row : ROWS) {
      for (Connection reader : readers) {
        Pinned pinned = new Pinned(reader, cluster.locate(TABLE, row));
        assertThrows(AccessDeniedException.class, () -> pinned.write(row, "changed"));
        if (allowed) {
          assertEquals(List.of("hidden"), pinned.read(row));
        } else {
          assertThrows(AccessDeniedException.class, () -> pinned.read(row));
        }
      }
      List<String> curl = new ArrayList<>(
          logins.curl(READER, "localhost:%d/%s/%s/f:q".formatted(REST_PORT + nodes.portOffset(), TABLE, row)));
      curl.addAll(List.of("--silent", "--header", "Accept: application/octet-stream", "--write-out", " %{http_code}"));
      String answer = Cluster.run(curl).output();
      assertTrue(answer, allowed ? answer.equals("hidden 200") : answer.endsWith(" 403") && !answer.contains("hidden"));
    }
  }

  private List<HRegionLocation> locations() throws IOException {
    List<HRegionLocation> locations = new ArrayList<>();
    for (String row : ROWS) {
      locations.add(cluster.locate(TABLE, row));
    }
    return locations;
  }

  /** ReadClock is a region server's, and Leave the master's. The stock client knows neither service. */
  private void callControl(Logins how, String user, String name) throws Exception {
    boolean isMasters = name.equals("Leave");
    String service = isMasters ? "MasterControlService" : "RegionControlService";
    FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder().setName("control.proto");
    file.addMessageTypeBuilder().setName("Empty");
    file.addServiceBuilder().setName(service).addMethodBuilder().setName(name)
        .setInputType("Empty").setOutputType("Empty");
    MethodDescriptor method =
        FileDescriptor.buildFrom(file.build(), new FileDescriptor[0]).getServices().get(0).getMethods().get(0);
    SecurityInfo.addInfo(service,
        new SecurityInfo("hbase.regionserver.kerberos.principal", TokenIdentifier.Kind.HBASE_AUTH_TOKEN));

    ServerName server = isMasters ? cluster.admin().getMaster() : locations().get(0).getServerName();
    Configuration conf = cluster.configuration();
    User caller = how.logIn(user, conf);
    try (RpcClient client = RpcClientFactory.createClient(conf, HConstants.CLUSTER_ID_DEFAULT)) {
      Empty empty = Empty.getDefaultInstance();
      client.createBlockingRpcChannel(server, caller, HConstants.DEFAULT_HBASE_RPC_TIMEOUT)
          .callBlockingMethod(method, new HBaseRpcControllerImpl(), empty, empty);
    } catch (ServiceException e) {
      throw ProtobufUtil.handleRemoteException(e);
    }
  }
}
