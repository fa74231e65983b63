package kasatka.differential;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** HBase and Kasatka, side by side. */
final class Servers implements AutoCloseable {
  private final Connection hbase;
  private final Connection kasatka;

  Servers(int hbasePortOffset, int kasatkaPortOffset) throws IOException {
    hbase = connect(hbasePortOffset);
    kasatka = connect(kasatkaPortOffset);
  }

  /** Runs the case in new tables, as far as the first answers that differ, and tells of each operation that agrees. */
  Optional<Difference> compare(Case test, Consumer<Expression> agreed) throws Exception {
    // With several blocks in a file HBase steps where it would seek, and then passes over family markers.
    try (Side expected = new Side(hbase, test, true); Side actual = new Side(kasatka, test, false)) {
      for (int i = 0; i < test.operations.size(); i++) {
        Expression operation = test.operations.get(i);
        if (operation == Case.FLUSH || operation == Case.MAJOR_COMPACT) {
          keepUp(operation, expected, actual);
          continue;
        }
        String expectedAnswer = expected.run(operation);
        String actualAnswer = actual.run(operation);
        if (Answers.isCrash(expectedAnswer)) {
          // HBase may have left a scanner open, which keeps its compactions from dropping anything.
          break;
        } else if (expectedAnswer.equals(actualAnswer)) {
          agreed.accept(operation);
        } else {
          Case cut = test.withOperations(test.operations.subList(0, i + 1));
          return Optional.of(simplifyRead(new Difference(cut, expectedAnswer, actualAnswer), expected, actual));
        }
      }
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    hbase.close();
    kasatka.close();
  }

  private static void keepUp(Expression operation, Side expected, Side actual) throws Exception {
    if (operation == Case.MAJOR_COMPACT) {
      expected.majorCompact();
      actual.majorCompact();
      return;
    }
    // HBase's flush drops the markers behind a column's surplus versions, so both servers get those again.
    Set<Cell> lost = expected.markers();
    expected.flush();
    actual.flush();
    lost.removeAll(expected.markers());
    if (!lost.isEmpty()) {
      expected.writeToAFile(lost);
      actual.writeToAFile(lost);
    }
  }

  /** A read changes nothing, so simpler ones can be tried on the tables as they stand. */
  private static Difference simplifyRead(Difference found, Side expected, Side actual) throws Exception {
    if (!Case.isRead(found.test.last())) {
      return found;
    }
    for (Case simpler : found.test.simplificationsOf(found.test.operations.size() - 1)) {
      String expectedAnswer = expected.run(simpler.last());
      String actualAnswer = actual.run(simpler.last());
      if (!expectedAnswer.equals(actualAnswer) && !Answers.isCrash(expectedAnswer)) {
        return simplifyRead(new Difference(simpler, expectedAnswer, actualAnswer), expected, actual);
      }
    }
    return found;
  }

  private static Connection connect(int portOffset) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT + portOffset);
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 3);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 4);
    conf.setLong(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, Side.PATIENCE.toMillis());
    conf.setLong(HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD, Side.PATIENCE.toMillis());
    return ConnectionFactory.createConnection(conf);
  }
}
