package kasatka.support;

import static org.junit.Assert.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;

/** Waits for what a server does in the background. */
public final class Await {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final long POLL_MILLIS = 10;

  private Await() {}

  /** Returns once the condition holds, and fails the test if it never does. */
  public static void until(String what, Callable<Boolean> condition) throws Exception {
    until(what, PATIENCE, condition);
  }

  public static void until(String what, Duration patience, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(patience);
    while (!condition.call()) {
      assertTrue("gave up waiting until " + what, Instant.now().isBefore(deadline));
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Asks for a major compaction, and waits for its end. */
  public static void majorCompaction(Admin admin, TableName table) throws Exception {
    admin.majorCompact(table);
    compactionsOf(admin, table);
  }

  public static void compactionsOf(Admin admin, TableName table) throws Exception {
    until("the compaction ends", () -> admin.getCompactionState(table) == CompactionState.NONE);
  }
}
