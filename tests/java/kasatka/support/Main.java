package kasatka.support;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the named test classes, and prints each failure and the totals. */
public final class Main extends RunListener {
  private final Set<Description> notPassed = new HashSet<>();
  private int passed;
  private int skipped;

  public static void main(String[] names) throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      classes.add(Class.forName("kasatka." + name));
    }
    // The client prints the stack of each error that ends a scanner, even of those that it recovers from.
    if (System.getProperty("peer.log.level").equals("OFF")) {
      System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }
    Main tally = new Main();
    JUnitCore junit = new JUnitCore();
    junit.addListener(tally);
    int failed = 0;
    for (Class<?> testClass : classes) {
      org.junit.runner.Result result = junit.run(testClass);
      failed += result.getFailureCount();
      System.out.printf("%s: %d ms%n", testClass.getSimpleName(), result.getRunTime());
    }
    if (tally.skipped > 0) {
      System.out.printf("%d tests or classes skipped%n", tally.skipped);
    }
    System.out.printf("java: %d passed, %d failed%n", tally.passed, failed);
    System.exit(failed == 0 && tally.passed > 0 ? 0 : 1);
  }

  @Override
  public void testFailure(Failure failure) {
    notPassed.add(failure.getDescription());
    System.out.printf("FAILED %s%n%s", failure.getTestHeader(), failure.getTrimmedTrace());
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    notPassed.add(failure.getDescription());
    skipped++;
  }

  @Override
  public void testFinished(Description test) {
    if (!notPassed.contains(test)) {
      passed++;
    }
  }
}
