package kasatka.support;

import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.junit.function.ThrowingRunnable;

/** Checks of what a refusal says. */
public final class Errors {
  private Errors() {}

  /** In either case of letters. */
  public static void assertNames(String cause, IOException error) {
    assertTrue(error.getMessage(), error.getMessage().toLowerCase().contains(cause.toLowerCase()));
  }

  /** Had the client retried the call, it would throw RetriesExhaustedException. */
  public static void assertRefused(String cause, ThrowingRunnable call) {
    assertNames(cause, assertThrows(cause, DoNotRetryIOException.class, call));
  }
}
