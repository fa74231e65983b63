package kasatka.differential;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;

/** Knows the operations on one table for which HBase's answer is arbitrary or wrong. README.md explains each. */
final class Pitfalls {
  private static final List<String> FIXED_WIDTH_COMPARATORS =
      List.of("LongComparator", "BigDecimalComparator", "BinaryComponentComparator");

  private final List<ColumnFamilyDescriptor> families;
  private final boolean severalRegions;

  Pitfalls(Expression families, Expression splitKeys) {
    this.families = ((List<?>) families.evaluate()).stream()
        .map(builder -> ((ColumnFamilyDescriptorBuilder) builder).build()).toList();
    severalRegions = !((List<?>) splitKeys.evaluate()).isEmpty();
  }

  boolean allow(Expression operation) {
    try {
      List<String> names = operation.names().toList();
      boolean numericOnMarkers = names.contains("setRaw") && !Collections.disjoint(names, FIXED_WIDTH_COMPARATORS);
      boolean mayHideAnError = names.contains("build") && operation.toString().contains("absent");
      return !numericOnMarkers && !mayHideAnError && !fallsIn(operation.evaluate());
    } catch (IllegalArgumentException refusedByTheClient) {
      return false;
    }
  }

  private boolean fallsIn(Object request) {
    if (request instanceof List) {
      return ((List<?>) request).stream().anyMatch(this::fallsIn);
    } else if (request instanceof CheckAndMutate) {
      return crashes(((CheckAndMutate) request).getFilter());
    } else if (request instanceof Get) {
      return isUnsound(new Scan((Get) request));
    }
    return request instanceof Scan && isUnsound((Scan) request);
  }

  private boolean isUnsound(Scan scan) {
    return crashes(scan.getFilter())
        || scan.getBatch() > 0 && scan.hasFilter() && scan.getFilter().hasFilterRow();
  }

  private static boolean crashes(Filter root) {
    return all(root).anyMatch(filter -> filter instanceof SkipFilter && holds(filter, MultiRowRangeFilter.class));
  }

  private static boolean holds(Filter root, Class<?>... types) {
    return all(root).anyMatch(filter -> Stream.of(types).anyMatch(type -> type.isInstance(filter)));
  }

  /** The filter and those inside it. */
  private static Stream<Filter> all(Filter root) {
    List<Filter> children = List.of();
    if (root instanceof FilterList) {
      children = ((FilterList) root).getFilters();
    } else if (root instanceof SkipFilter) {
      children = List.of(((SkipFilter) root).getFilter());
    } else if (root instanceof WhileMatchFilter) {
      children = List.of(((WhileMatchFilter) root).getFilter());
    }
    return Stream.concat(Stream.ofNullable(root), children.stream().flatMap(Pitfalls::all));
  }
}
