package kasatka.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Makes a case as small as it can be while the answers still differ. Each try needs new tables. */
final class Shrinker {
  private static final int MAX_TRIES = 250;

  private final Servers servers;
  private Difference best;
  private int tries;

  private Shrinker(Servers servers, Difference found) {
    this.servers = servers;
    best = found;
  }

  /** Returns nothing if the difference does not show again. */
  static Optional<Difference> shrink(Servers servers, Difference found) throws Exception {
    Shrinker shrinker = new Shrinker(servers, found);
    List<Expression> earlier = found.test.operations.subList(0, found.test.operations.size() - 1);
    List<Expression> writes = new ArrayList<>(earlier.stream().filter(operation -> !Case.isRead(operation)).toList());
    writes.add(found.test.last());
    if (!shrinker.improves(found.test.withOperations(writes))) {
      return Optional.empty();
    }
    shrinker.dropOperations();
    for (int i = shrinker.length() - 1; i >= 0; i--) {
      int index = i;
      shrinker.simplify(test -> index < test.operations.size() ? test.simplificationsOf(index) : List.of());
    }
    shrinker.simplify(Case::simplerTables);
    shrinker.dropOperations();
    return Optional.of(shrinker.best);
  }

  /** Leaves out ever shorter runs of the operations before the last. */
  private void dropOperations() throws Exception {
    for (int run = Integer.highestOneBit(length() - 1); run > 0; run /= 2) {
      int start = 0;
      while (start < length() - 1) {
        List<Expression> rest = new ArrayList<>(best.test.operations);
        rest.subList(start, Math.min(start + run, length() - 1)).clear();
        start += improves(best.test.withOperations(rest)) ? 0 : run;
      }
    }
  }

  /** Goes once through the candidates, which shift down as each step is taken. */
  private void simplify(Function<Case, List<Case>> candidatesOf) throws Exception {
    int next = 0;
    while (next < candidatesOf.apply(best.test).size()) {
      next += improves(candidatesOf.apply(best.test).get(next)) ? 0 : 1;
    }
  }

  private boolean improves(Case candidate) throws Exception {
    Optional<Difference> found = ++tries > MAX_TRIES ? Optional.empty() : servers.compare(candidate, agreed -> { });
    best = found.orElse(best);
    return found.isPresent();
  }

  private int length() {
    return best.test.operations.size();
  }
}
