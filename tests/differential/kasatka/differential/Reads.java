package kasatka.differential;

import static kasatka.differential.Expression.create;

import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** Random gets and scans. */
final class Reads {
  private final World world;
  private final Filters filters;

  Reads(World world, Filters filters) {
    this.world = world;
    this.filters = filters;
  }

  /** Shows all that the table holds. */
  static Expression everything(boolean raw) {
    return create(Scan.class).withIf(raw, "setRaw", true).with("readAllVersions");
  }

  Expression get(byte[] row) {
    return narrow(create(Get.class, row), true).withIf(world.oneIn(10), "setCheckExistenceOnly", true);
  }

  Expression scan() {
    boolean raw = world.oneIn(8);
    boolean reversed = world.oneIn(4);
    byte[] start = world.anyRow();
    byte[] stop = world.anyRow();
    // Now and then the bounds stay the wrong way round.
    boolean swap = Bytes.compareTo(start, stop) > 0 != reversed && !world.oneIn(20);
    Expression scan = create(Scan.class)
        .withIf(raw, "setRaw", true)
        .withIf(reversed, "setReversed", true)
        .withIf(world.oneIn(3), "withStartRow", swap ? stop : start, !world.oneIn(3))
        .withIf(world.oneIn(3), "withStopRow", swap ? start : stop, world.oneIn(3))
        .withIf(world.oneIn(6), "setLimit", world.between(1, 4))
        .withIf(world.oneIn(6), "setBatch", world.between(1, 4))
        .withIf(world.oneIn(10), "setCaching", world.between(1, 3))
        .withIf(world.oneIn(20), "setMaxResultSize", world.pick(1L, 300L, 1000L))
        .withIf(world.oneIn(8), "setAllowPartialResults", true);
    return narrow(scan, !raw || world.oneIn(30));
  }

  private Expression narrow(Expression whole, boolean mayNameColumns) {
    Expression query = whole;
    for (int i = world.pick(0, 0, 0, 1, 2, 4); i > 0; i--) {
      query = mayNameColumns && !world.oneIn(3) ? query.with("addColumn", world.anyFamily(), world.anyQualifier())
          : query.with("addFamily", world.anyFamily());
    }
    if (world.oneIn(8)) {
      Object[] bounds = world.timeBounds();
      query = query.with("setColumnFamilyTimeRange", world.family(), bounds[0], bounds[1]);
    }
    if (world.flip()) {
      query = query.with("setFilter", filters.any())
          .withIf(world.flip(), "setLoadColumnFamiliesOnDemand", world.flip());
    }
    return query
        .withIf(world.flip(), "readVersions", world.pick(2, 3, 1000))
        .withIf(world.oneIn(4), "setTimeRange", world.timeBounds())
        .withIf(world.oneIn(10), "setMaxResultsPerColumnFamily", world.between(0, 3))
        .withIf(world.oneIn(10), "setRowOffsetPerColumnFamily", world.between(1, 3));
  }
}
