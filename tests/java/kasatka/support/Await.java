package kasatka.support;

import static org.junit.Assert.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what a server does in the background. */
public final class Await {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final long POLL_MILLIS = 10;

  private Await() {}

  /** Returns once the condition holds, and fails the test if it never does. */
  public static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      assertTrue("gave up waiting until " + what, Instant.now().isBefore(deadline));
      Thread.sleep(POLL_MILLIS);
    }
  }
}
