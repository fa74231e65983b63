package kasatka.support;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs each CLASS, or for CLASS#TEXT its tests whose names hold the text, and prints failures and totals. */
public final class Main extends RunListener {
  private final Set<Description> notPassed = new HashSet<>();
  private int passed;
  private int skipped;

  public static void main(String[] names) throws ClassNotFoundException {
    Map<String, Request> requests = new LinkedHashMap<>();
    for (String name : names) {
      requests.put(name, request(name));
    }
    // The client prints the stack of each error that ends a scanner, even of those that it recovers from.
    if (System.getProperty("peer.log.level").equals("OFF")) {
      System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }
    Main tally = new Main();
    JUnitCore junit = new JUnitCore();
    junit.addListener(tally);
    int failed = 0;
    for (Map.Entry<String, Request> request : requests.entrySet()) {
      org.junit.runner.Result result = junit.run(request.getValue());
      failed += result.getFailureCount();
      System.out.printf("%s: %d ms%n", request.getKey(), result.getRunTime());
    }
    if (tally.skipped > 0) {
      System.out.printf("%d tests or classes skipped%n", tally.skipped);
    }
    System.out.printf("java: %d passed, %d failed%n", tally.passed, failed);
    System.exit(failed == 0 && tally.passed > 0 ? 0 : 1);
  }

  private static Request request(String name) throws ClassNotFoundException {
    String[] parts = (name + "#").split("#", -1);
    return Request.aClass(Class.forName("kasatka." + parts[0])).filterWith(new Filter() {
      @Override
      public boolean shouldRun(Description test) {
        return test.isTest() ? test.getMethodName().contains(parts[1])
            : test.getChildren().stream().anyMatch(this::shouldRun);
      }

      @Override
      public String describe() {
        return name;
      }
    });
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
