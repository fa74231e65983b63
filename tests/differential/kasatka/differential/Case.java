package kasatka.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Query;

/** A table and the operations to run on it, in order. */
final class Case {
  static final Expression FLUSH = Expression.of("flush");
  static final Expression MAJOR_COMPACT = Expression.of("major compaction");

  final Expression families;
  final Expression splitKeys;
  final List<Expression> operations;
  private final Pitfalls pitfalls;

  private Case(Expression families, Expression splitKeys, List<Expression> operations, Pitfalls pitfalls) {
    this.families = families;
    this.splitKeys = splitKeys;
    this.operations = List.copyOf(operations);
    this.pitfalls = pitfalls;
  }

  static Case generate(long seed, int length) {
    World world = new World(seed);
    Filters filters = new Filters(world);
    Reads reads = new Reads(world, filters);
    Writes writes = new Writes(world, filters);
    Pitfalls pitfalls = new Pitfalls(world);
    int flushEvery = world.pick(60, 150, 400);

    List<Expression> operations = new ArrayList<>();
    while (operations.size() < length - 1) {
      world.tick();
      Expression operation =
          world.oneIn(flushEvery) ? world.pick(FLUSH, FLUSH, MAJOR_COMPACT) : request(world, reads, writes);
      if (pitfalls.allow(operation)) {
        operations.add(operation);
      }
    }
    operations.add(Reads.everything(pitfalls.allow(Reads.everything(true))));
    return new Case(world.schema, Expression.of(world.splitKeys), operations, pitfalls);
  }

  static boolean isRead(Expression operation) {
    return operation.evaluate() instanceof Query;
  }

  Expression last() {
    return operations.get(operations.size() - 1);
  }

  Case withOperations(List<Expression> others) {
    return new Case(families, splitKeys, others, pitfalls);
  }

  /** The cases in which one operation is a step simpler. */
  List<Case> simplificationsOf(int index) {
    Expression operation = operations.get(index);
    return Stream.concat(operation.items().stream(), operation.simplifications().stream())
        .filter(pitfalls::allow)
        .map(simpler -> {
          List<Expression> changed = new ArrayList<>(operations);
          changed.set(index, simpler);
          return withOperations(changed);
        }).toList();
  }

  /** The cases in which the table is a step simpler. */
  List<Case> simplerTables() {
    return Stream.concat(
        splitKeys.simplifications().stream().map(simpler -> new Case(families, simpler, operations, pitfalls)),
        families.simplifications().stream().filter(simpler -> !simpler.items().isEmpty())
            .map(simpler -> new Case(simpler, splitKeys, operations, pitfalls)))
        .toList();
  }

  @Override
  public String toString() {
    return "  families " + families + "\n  split at " + splitKeys + "\n"
        + operations.stream().map(operation -> "  " + operation + "\n").collect(joining());
  }

  private static Expression request(World world, Reads reads, Writes writes) {
    int dice = world.between(0, 99);
    if (dice < 35) {
      return writes.any(world.row());
    } else if (dice < 65) {
      return reads.get(world.oneIn(10) ? world.anyRow() : world.row());
    } else if (dice < 94) {
      return reads.scan();
    } else if (dice < 95) {
      return Reads.everything(world.flip());
    }
    // HBase runs the actions of a batch in an order of its own, so each gets a row to itself.
    return Expression.of(world.distinctRows().stream().map(row -> world.oneIn(3) ? reads.get(row) : writes.any(row))
        .toList());
  }
}
