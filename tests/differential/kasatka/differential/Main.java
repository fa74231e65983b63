package kasatka.differential;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import kasatka.support.Workers;

/** Usage: Main HBASE_PORT_OFFSET KASATKA_PORT_OFFSET FIRST_SEED OPERATIONS MAX_DIFFERENCES. */
public final class Main {
  private static final int OPERATIONS_PER_CASE = 1000;
  private static final int THREADS = 4;

  private final Servers servers;
  private final long firstSeed;
  private final int cases;
  private final int maxDifferences;
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger agreed = new AtomicInteger();
  private final AtomicInteger differed = new AtomicInteger();
  private final Set<String> kindsReported = new HashSet<>();

  private Main(Servers servers, long firstSeed, int operations, int maxDifferences) {
    this.servers = servers;
    this.firstSeed = firstSeed;
    this.maxDifferences = maxDifferences;
    cases = (operations + OPERATIONS_PER_CASE - 1) / OPERATIONS_PER_CASE;
  }

  public static void main(String[] arguments) throws Exception {
    Main run;
    try (Servers servers = new Servers(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        Workers workers = new Workers()) {
      run = new Main(servers, Long.parseLong(arguments[2]), Integer.parseInt(arguments[3]),
          Integer.parseInt(arguments[4]));
      for (int i = 0; i < THREADS; i++) {
        workers.start(run::runCases);
      }
      workers.join();
    }
    System.out.printf("differential: %,d operations agree, and %d cases differ%n",
        run.agreed.get(), run.differed.get());
    System.exit(run.differed.get() == 0 ? 0 : 1);
  }

  private void runCases() throws Exception {
    for (int i = started.getAndIncrement(); i < cases && differed.get() < maxDifferences;
        i = started.getAndIncrement()) {
      long seed = firstSeed + i;
      try {
        runCase(seed);
      } catch (Exception e) {
        throw new IllegalStateException("the case of seed " + seed + " could not be run", e);
      }
    }
  }

  private void runCase(long seed) throws Exception {
    Optional<Difference> found = servers.compare(Case.generate(seed, OPERATIONS_PER_CASE),
        operation -> agreed.addAndGet(operation.count()));
    if (found.isPresent() && differed.incrementAndGet() <= maxDifferences) {
      report(seed, found.get(), Shrinker.shrink(servers, found.get()));
    }
  }

  private synchronized void report(long seed, Difference found, Optional<Difference> shrunk) {
    System.out.printf("Seed %d differs at operation %d", seed, found.test.operations.size());
    if (shrunk.isEmpty()) {
      System.out.printf(", but not when its writes are run again:%n  %s%n%s%n", found.test.last(), found.answers());
    } else if (kindsReported.add(shrunk.get().test.kind())) {
      System.out.printf(". Shrunk:%n%s%s%n", shrunk.get().test, shrunk.get().answers());
    } else {
      System.out.printf(", in a way that is shown above.%n%n");
    }
  }
}
