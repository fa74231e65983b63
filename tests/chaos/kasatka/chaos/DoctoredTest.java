package kasatka.chaos;

import static kasatka.support.Cells.bytes;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.AcidGuaranteesTestTool;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Each check passes on what its workload wrote, and fails once that has been tampered with. */
public final class DoctoredTest {
  @ClassRule public static final Server SERVER = Server.kasatka();
  private static final LinkedNodes.Node FIRST = new LinkedNodes.Node(0, 0);
  private static final LinkedNodes.Node LAST = new LinkedNodes.Node(0, 2 * LinkedNodes.CHAINS_PER_WRITER - 1);

  @Rule public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void removedNodeLeavesALinkDangling() throws Exception {
    LinkedNodes nodes = twoBatches();
    tableOf(nodes).delete(new Delete(FIRST.row()));
    assertFails("{dangling=[" + Long.toHexString(FIRST.key()) + "], lost=[" + FIRST, nodes::verify);
  }

  @Test
  public void removedNodeThatNoneLinksToIsLost() throws Exception {
    LinkedNodes nodes = twoBatches();
    tableOf(nodes).delete(new Delete(LAST.row()));
    assertFails("{lost=[" + LAST, nodes::verify);
  }

  @Test
  public void nodeWithoutAFamilyIsTorn() throws Exception {
    LinkedNodes nodes = twoBatches();
    tableOf(nodes).delete(new Delete(FIRST.row()).addFamily(LinkedNodes.TINY));
    assertFails("{torn=", nodes::verify);
  }

  @Test
  public void nodeWithAnotherValueIsTorn() throws Exception {
    LinkedNodes nodes = twoBatches();
    tableOf(nodes).put(new Put(FIRST.row()).addColumn(LinkedNodes.BIG, null, LAST.big()));
    assertFails("{torn=", nodes::verify);
  }

  @Test
  public void nodeThatWasNeverWrittenIsTooMany() throws Exception {
    LinkedNodes nodes = twoBatches();
    tableOf(nodes).put(new LinkedNodes.Node(1, 0).put());
    assertFails("found " + (nodes.count() + 1), nodes::verify);
  }

  @Test
  public void tornRowFailsHBasesReaders() throws Exception {
    Acid acid = new Acid(SERVER.connection());
    acid.writer().doAnAction();
    acid.verify();
    byte[] row = tableOf(acid).getScanner(new Scan()).next().getRow();
    tableOf(acid).put(new Put(row).addColumn(AcidGuaranteesTestTool.FAMILY_B, bytes("col7"), bytes("other")));
    assertFails("Failed after", acid::verify);
    assertFails("Failed after", acid.getter(row)::doAnAction);
  }

  @Test
  public void counterMayNeitherLoseNorGain() throws Exception {
    Counters counters = new Counters(SERVER.connection(), SERVER.newName());
    counters.verify();
    tableOf(counters).incrementColumnValue(Counters.rowOf(0), Counters.FAMILY, Counters.FAMILY, 1);
    assertFails("went from 1 to 3", () -> counters.increment(0));
    tableOf(counters).delete(new Delete(Counters.rowOf(1)));
    assertFails("went from 1 to 1", () -> counters.increment(1));
  }

  private static LinkedNodes twoBatches() throws IOException {
    LinkedNodes nodes = new LinkedNodes(SERVER.connection(), SERVER.newName(), 1);
    nodes.lengthen(0);
    nodes.lengthen(0);
    nodes.verify();
    return nodes;
  }

  private static Table tableOf(Workload workload) throws IOException {
    return SERVER.connection().getTable(workload.table);
  }

  private static void assertFails(String saying, Workers.Job check) {
    String message = assertThrows(Throwable.class, check::run).getMessage();
    assertTrue(message, message.contains(saying));
  }
}
