package kasatka.differential;

import static kasatka.differential.Expression.callStatic;
import static kasatka.differential.Expression.create;

import java.util.ArrayList;
import java.util.List;
import kasatka.differential.World.Values;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;

/** Random writes. None of them leaves a timestamp to the server's clock. */
final class Writes {
  private static final long TTL_THAT_ENDS_IN_1970 = 1000;
  private static final long TTL_OF_CENTURIES = 10_000_000_000_000L;

  private final World world;
  private final Filters filters;

  Writes(World world, Filters filters) {
    this.world = world;
    this.filters = filters;
  }

  Expression any(byte[] row) {
    if (world.oneIn(30)) {
      return deleteOfNewestVersion(row);
    }
    return world.oneIn(5) ? condition(row).call("build", unconditional(row)) : unconditional(row);
  }

  private Expression put(byte[] row) {
    Expression put = create(Put.class, row);
    for (int i = world.pick(1, 1, 2, 3, 6); i > 0; i--) {
      put = put.with("addColumn", world.anyFamily(), world.qualifier(), world.timestamp(), world.value());
    }
    return put;
  }

  private Expression unconditional(byte[] row) {
    int dice = world.between(0, 9);
    if (dice < 5) {
      return put(row).withIf(world.oneIn(8), "setTTL", world.pick(TTL_THAT_ENDS_IN_1970, TTL_OF_CENTURIES));
    } else if (dice < 7) {
      return delete(row);
    }
    return dice < 9 ? delta(row, world.some(world.qualifiers, 1, 2)) : rowMutations(row);
  }

  private Expression delete(byte[] row) {
    Expression delete = create(Delete.class, row, world.markerTimestamp());
    for (int i = Math.min(maxMarkers(), world.pick(0, 1, 1, 1, 1, 1, 1, 2, 2, 3)); i > 0; i--) {
      byte[] family = world.anyFamily();
      int dice = world.between(0, 9);
      if (dice < 4) {
        delete = delete.with("addColumn", family, world.namedQualifier(), world.timestamp());
      } else if (dice < 7) {
        delete = delete.with("addColumns", family, world.namedQualifier(), world.markerTimestamp());
      } else if (dice < 9) {
        delete = delete.with("addFamilyVersion", family, world.timestamp());
      } else {
        delete = delete.with("addFamily", family, world.markerTimestamp());
      }
    }
    return delete;
  }

  /** With NEW_VERSION_BEHAVIOR, HBase forgets all but one of the markers that were written together. */
  private int maxMarkers() {
    return world.newVersions ? 1 : Integer.MAX_VALUE;
  }

  /** The marker takes its timestamp from the cell, so there must be one. */
  private Expression deleteOfNewestVersion(byte[] row) {
    byte[] family = world.family();
    byte[] qualifier = world.namedQualifier();
    return callStatic(CheckAndMutate.class, "newBuilder", row)
        .call("ifMatches", family, qualifier, CompareOperator.NOT_EQUAL, new byte[0])
        .call("build", create(Delete.class, row).call("addColumn", family, qualifier));
  }

  /** An increment or an append, unless either would spoil the values for their comparators. */
  private Expression delta(byte[] row, List<byte[]> qualifiers) {
    if (world.values == Values.DECIMALS) {
      return create(Put.class, row).call("addColumn", world.family(), qualifiers.get(0), world.timestamp(),
          world.value());
    }
    boolean increment = world.values == Values.LONGS || world.oneIn(4);
    Expression delta = create(increment ? Increment.class : Append.class, row)
        .call("setTimestamp", world.futureTimestamp());
    for (byte[] qualifier : qualifiers) {
      delta = delta.with("addColumn", world.anyFamily(), qualifier, increment ? world.number() : world.value());
    }
    // On top of a cell of the past, the server would use its clock.
    if (world.hasPast || world.oneIn(5)) {
      delta = delta.call("setTimeRange", World.FUTURE, world.flip() ? Long.MAX_VALUE : world.futureTimestamp());
    }
    return delta.withIf(world.oneIn(8), "setReturnResults", false).withIf(world.oneIn(10), "setTTL", TTL_OF_CENTURIES);
  }

  /** Ordered so that it makes no difference whether each mutation sees those before it. */
  private Expression rowMutations(byte[] row) {
    List<Expression> mutations = new ArrayList<>();
    world.some(world.qualifiers, 0, 2).forEach(qualifier -> mutations.add(delta(row, List.of(qualifier))));
    List<Expression> blind = new ArrayList<>(world.several(1, 2, () -> put(row)));
    blind.addAll(world.several(0, Math.min(maxMarkers(), 2), () -> delete(row)));
    mutations.addAll(world.newVersions ? blind : world.some(blind, 1, blind.size()));
    return callStatic(RowMutations.class, "of", mutations);
  }

  private Expression condition(byte[] row) {
    Expression builder = callStatic(CheckAndMutate.class, "newBuilder", row);
    int dice = world.between(0, 5);
    if (dice == 0) {
      builder = builder.call("ifNotExists", world.anyFamily(), world.anyQualifier());
    } else if (dice < 4) {
      builder = builder.call("ifMatches", world.anyFamily(), world.qualifier(), filters.operator(), world.value());
    } else {
      builder = builder.call("ifMatches", filters.any());
    }
    return builder.withIf(world.oneIn(4), "timeRange", world.timeRange());
  }
}
