package kasatka.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Knows the operations on one table for which HBase's answer is arbitrary or wrong. README.md explains each. */
final class Pitfalls {
  private static final List<String> FIXED_WIDTH_COMPARATORS =
      List.of("LongComparator", "BigDecimalComparator", "BinaryComponentComparator");
  private static final List<String> TIME_RANGES = List.of("setTimeRange", "setColumnFamilyTimeRange", "timeRange");
  private static final Class<?>[] FILTERS_THAT_REMEMBER_CELLS = {ColumnCountGetFilter.class,
    ColumnPaginationFilter.class, DependentColumnFilter.class, FirstKeyOnlyFilter.class, SingleColumnValueFilter.class,
    SkipFilter.class, WhileMatchFilter.class};
  private static final Class<?>[] FILTERS_THAT_SEEK_COLUMNS = {ColumnPrefixFilter.class, ColumnRangeFilter.class,
    MultipleColumnPrefixFilter.class};

  private final Map<byte[], ColumnFamilyDescriptor> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final World world;

  Pitfalls(World world) {
    this.world = world;
    for (Object builder : (List<?>) world.schema.evaluate()) {
      ColumnFamilyDescriptor family = ((ColumnFamilyDescriptorBuilder) builder).build();
      families.put(family.getName(), family);
    }
  }

  boolean allow(Expression operation) {
    if (operation == Case.MAJOR_COMPACT) {
      return !hasOrderedFamily(family -> family.getKeepDeletedCells() != KeepDeletedCells.FALSE);
    }
    try {
      return !mixesBadly(operation) && !fallsIn(operation.evaluate());
    } catch (IllegalArgumentException refusedByTheClient) {
      return false;
    }
  }

  /** The pitfalls that the names in an operation are enough to show. */
  private boolean mixesBadly(Expression operation) {
    Set<String> names = operation.names().collect(Collectors.toSet());
    boolean hasTimeRange = !Collections.disjoint(names, TIME_RANGES);
    return names.contains("setRaw") && (!Collections.disjoint(names, FIXED_WIDTH_COMPARATORS)
            || hasOrderedFamily(family -> family.getTimeToLive() != HConstants.FOREVER))
        || hasTimeRange && (world.newVersions || names.contains("Scan") && names.contains("WhileMatchFilter"))
        || operation.toString().contains("RowMutations") && names.containsAll(List.of("Put", "Delete"))
            && hasOrderedFamily(family -> family.getTimeToLive() != HConstants.FOREVER)
        || names.contains("build") && operation.toString().contains("absent");
  }

  private boolean hasOrderedFamily(Predicate<ColumnFamilyDescriptor> kind) {
    return families.values().stream().filter(ColumnFamilyDescriptor::isNewVersionBehavior).anyMatch(kind);
  }

  private boolean fallsIn(Object request) {
    if (request instanceof List) {
      return ((List<?>) request).stream().anyMatch(this::fallsIn);
    } else if (request instanceof CheckAndMutate) {
      CheckAndMutate check = (CheckAndMutate) request;
      return check.hasFilter() && fallsIn(new Get(check.getRow()).setFilter(check.getFilter()));
    } else if (request instanceof Get) {
      return isUnsound(new Scan((Get) request));
    }
    return request instanceof Scan && (isUnsound((Scan) request) || isUnsoundAcrossRows((Scan) request));
  }

  private boolean isUnsound(Scan read) {
    return hasSkipOverRowRanges(read) || jumpsOverCells(read) || showsAnExpiredVersion(read);
  }

  private boolean isUnsoundAcrossRows(Scan scan) {
    Filter filter = scan.getFilter();
    return scan.getBatch() > 0 && scan.hasFilter() && filter.hasFilterRow()
        || scan.getLimit() > 0 && (scan.getBatch() > 0 || scan.getMaxResultSize() > 0)
        || holds(filter, ColumnCountGetFilter.class)
        || scan.getStartRow().length == 0 && namesColumnsOf(scan, family -> true) && holds(filter, PrefixFilter.class)
        || namesColumnsOf(scan, family -> true) && holds(filter, WhileMatchFilter.class)
        || scan.getMaxResultSize() > 0 && all(filter).filter(FuzzyRowFilter.class::isInstance).count() > 1
        || (scan.isReversed() || scan.isRaw())
            && holds(filter, FILTERS_THAT_SEEK_COLUMNS) && holds(filter, FILTERS_THAT_REMEMBER_CELLS)
        || scan.isReversed() && holds(filter, ColumnPaginationFilter.class) && holds(filter, FilterList.class)
        || scan.isReversed() && (holds(filter, PrefixFilter.class, FuzzyRowFilter.class) || defersAFamily(scan)
            || all(filter).anyMatch(Pitfalls::hasSeveralRangesAndNoEnd));
  }

  private static boolean hasSeveralRangesAndNoEnd(Filter filter) {
    return filter instanceof MultiRowRangeFilter ranges && ranges.getRowRanges().size() > 1
        && ranges.getRowRanges().stream().anyMatch(range -> range.getStopRow().length == 0);
  }

  private static boolean hasSkipOverRowRanges(Scan read) {
    return all(read.getFilter()).anyMatch(skip -> skip instanceof SkipFilter && holds(skip, MultiRowRangeFilter.class));
  }

  private boolean jumpsOverCells(Scan read) {
    return read.isRaw() && holds(read.getFilter(), ColumnPaginationFilter.class)
        || (world.emptyQualifier || namesColumnsOf(read, ColumnFamilyDescriptor::isNewVersionBehavior))
            && holds(read.getFilter(), FILTERS_THAT_REMEMBER_CELLS)
        || world.emptyQualifier && holds(read.getFilter(), FILTERS_THAT_SEEK_COLUMNS)
        || !read.isRaw() && all(read.getFilter()).anyMatch(Pitfalls::seeksToTimestamps);
  }

  private static boolean seeksToTimestamps(Filter filter) {
    return filter instanceof TimestampsFilter && Arrays.equals(((TimestampsFilter) filter).toByteArray(),
        new TimestampsFilter(((TimestampsFilter) filter).getTimestamps(), true).toByteArray());
  }

  private boolean showsAnExpiredVersion(Scan read) {
    return (read.getMaxVersions() > 1 || read.hasFilter())
        && namesColumnsOf(read, family -> family.getMinVersions() > 0);
  }

  private boolean namesColumnsOf(Scan read, Predicate<ColumnFamilyDescriptor> kind) {
    return families.values().stream().filter(kind).map(ColumnFamilyDescriptor::getName)
        .anyMatch(family -> read.getFamilyMap().get(family) != null);
  }

  private boolean defersAFamily(Scan scan) {
    Set<byte[]> scanned = scan.hasFamilies() ? scan.getFamilyMap().keySet() : families.keySet();
    return scan.hasFilter() && !Boolean.FALSE.equals(scan.getLoadColumnFamiliesOnDemandValue())
        && scanned.stream().anyMatch(family -> !isEssential(scan.getFilter(), family));
  }

  private static boolean isEssential(Filter filter, byte[] family) {
    try {
      return filter.isFamilyEssential(family);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
