package kasatka.hbase;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** The outcome of one class. A test that was asked for and did not run to its end has failed. */
final class Report extends RunListener {
  private static final String FRAMEWORK_FRAME = "\\s+at (org\\.junit|java\\.base/(jdk\\.internal|java\\.lang)).*";

  private final Selection selection;
  private final PrintStream console;
  private final long startMillis = System.currentTimeMillis();
  private final Map<String, Boolean> passed = new HashMap<>();
  private boolean classFailed;

  Report(Selection selection, PrintStream console) {
    this.selection = selection;
    this.console = console;
  }

  @Override
  public void testFailure(Failure failure) {
    if (failure.getDescription().getMethodName() == null) {
      classFailed(failure.getException());
    } else {
      fail(Selection.methodOf(failure.getDescription()), explain(failure));
    }
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    testFailure(failure);
  }

  @Override
  public void testFinished(Description test) {
    passed.putIfAbsent(Selection.methodOf(test), true);
  }

  void classFailed(Throwable cause) {
    classFailed = true;
    console.print("FAILED " + selection.className() + "\n" + explain(new Failure(Description.EMPTY, cause)));
  }

  /** Appends a line for each test to the file: "passed" or "failed". */
  void finish(Path verdicts) throws IOException {
    for (String method : selection.missingFrom(passed.keySet())) {
      fail(method, "did not run\n");
    }
    if (classFailed && !passed.containsValue(false)) {
      passed.put("the class's clean-up", false);
    }
    String lines = passed.values().stream().map(ok -> ok ? "passed\n" : "failed\n").collect(Collectors.joining());
    Files.writeString(verdicts, lines, APPEND);
    console.print(selection.className() + ": " + (System.currentTimeMillis() - startMillis) + " ms\n");
  }

  private void fail(String method, String explanation) {
    passed.put(method, false);
    console.print("FAILED " + selection.className() + "#" + method + "\n" + explanation);
  }

  private static String explain(Failure failure) {
    return failure.getTrace().lines().filter(line -> !line.matches(FRAMEWORK_FRAME))
        .collect(Collectors.joining("\n", "", "\n")) + Cluster.TARGET.epitaph();
  }
}
