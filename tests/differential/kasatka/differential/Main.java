package kasatka.differential;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import kasatka.support.Workers;

/** Usage: Main HBASE_PORT_OFFSET KASATKA_PORT_OFFSET FIRST_SEED OPERATIONS MAX_DIFFERENCES. */
public final class Main {
  private static final int OPERATIONS_PER_CASE = 1000;
  private static final int THREADS = 4;

  private final Servers servers;
  private final long firstSeed;
  private final int operations;
  private final int maxDifferences;
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger agreed = new AtomicInteger();
  private final AtomicInteger differed = new AtomicInteger();
  private final Set<Set<String>> kinds = ConcurrentHashMap.newKeySet();

  private Main(Servers servers, long firstSeed, int operations, int maxDifferences) {
    this.servers = servers;
    this.firstSeed = firstSeed;
    this.maxDifferences = maxDifferences;
    this.operations = operations;
  }

  public static void main(String[] arguments) throws Exception {
    // The client prints the stack of each error that ends a scanner.
    PrintStream errors = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    Main run;
    try (Servers servers = new Servers(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        Workers workers = new Workers()) {
      run = new Main(servers, Long.parseLong(arguments[2]), Integer.parseInt(arguments[3]),
          Integer.parseInt(arguments[4]));
      for (int i = 0; i < THREADS && i * OPERATIONS_PER_CASE < run.operations; i++) {
        workers.start(run::runCases);
      }
      workers.join();
    } finally {
      System.setErr(errors);
    }
    System.out.printf("differential: %,d operations agree, and %d of %d cases differ%n",
        run.agreed.get(), run.differed.get(), run.started.get());
    System.exit(run.differed.get() == 0 ? 0 : 1);
  }

  private void runCases() throws Exception {
    while (agreed.get() + differed.get() * OPERATIONS_PER_CASE < operations && kinds.size() < maxDifferences) {
      long seed = firstSeed + started.getAndIncrement();
      try {
        runCase(seed);
      } catch (Exception e) {
        throw new IllegalStateException("the case of seed " + seed + " could not be run", e);
      }
    }
  }

  private void runCase(long seed) throws Exception {
    Optional<Difference> found = servers.compare(Case.generate(seed, OPERATIONS_PER_CASE),
        operation -> agreed.addAndGet(Math.max(1, operation.items().size())));
    if (found.isPresent()) {
      differed.incrementAndGet();
      System.out.printf("Seed %d differs at operation %d%s%n", seed, found.get().test.operations.size(),
          explain(found.get()));
    }
  }

  /** Shrinking is slow, so it is done once for each set of classes and methods that a last operation uses. */
  private String explain(Difference found) throws Exception {
    if (!kinds.add(found.test.last().names().collect(Collectors.toSet()))) {
      return ", in a way that another seed shows.\n";
    }
    return Shrinker.shrink(servers, found)
        .map(shrunk -> ". Shrunk:\n" + shrunk.test + shrunk.answers())
        .orElse(", but not when its writes are run again:\n  " + found.test.last() + "\n" + found.answers());
  }
}
