package kasatka.differential;

import static kasatka.differential.Expression.callStatic;
import static kasatka.differential.Expression.create;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import kasatka.differential.World.Values;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.BigDecimalComparator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryComponentComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.BitComparator;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FirstKeyValueMatchingQualifiersFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.InclusiveStopFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.LongComparator;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.NullComparator;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RandomRowFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** Random filters: each one in hbase-client, with each comparator, in nested lists. */
final class Filters {
  private static final int MAX_DEPTH = 3;
  private static final List<String> PATTERNS = List.of("a", "^a", "b$", "^.$", "^..$", "a.b", "[b-c]", "^(a|b)+$",
      "a(?!b)", "\\Qab\\E", "\\x00", "\\xFF", "\\xE9", "^$", "\\p{Upper}", "(?i)AB", "(.)\\1", "\\W");

  private final World world;
  private final List<Supplier<Expression>> leaves;

  Filters(World world) {
    this.world = world;
    leaves = List.of(
        () -> create(RowFilter.class, operator(), comparator(world.anyRow(), world.twoByteRows)),
        () -> create(FamilyFilter.class, operator(), comparator(world.family(), false)),
        () -> create(QualifierFilter.class, operator(), comparator(world.anyQualifier(), false)),
        () -> create(ValueFilter.class, operator(), valueComparator()),
        () -> create(ColumnValueFilter.class, world.family(), world.qualifier(), operator(), valueComparator()),
        () -> singleColumn(SingleColumnValueFilter.class),
        () -> singleColumn(SingleColumnValueExcludeFilter.class),
        this::dependentColumn,
        () -> create(PrefixFilter.class, prefixOf(Arrays.copyOf(world.anyRow(), world.shortestRow()))),
        () -> create(InclusiveStopFilter.class, world.anyRow()),
        () -> create(MultiRowRangeFilter.class, world.several(1, 3, this::rowRange)),
        () -> create(FuzzyRowFilter.class, world.several(1, 2, this::fuzzyKey)),
        () -> create(PageFilter.class, (long) world.between(0, 4)),
        () -> create(RandomRowFilter.class, world.pick(-1f, 2f, 2f)),
        () -> create(ColumnPrefixFilter.class, prefixOf(world.anyQualifier())),
        () -> create(MultipleColumnPrefixFilter.class, (Object) columnPrefixes()),
        () -> create(ColumnRangeFilter.class, world.anyQualifier(), world.flip(), world.anyQualifier(), world.flip()),
        () -> create(ColumnPaginationFilter.class, world.between(0, 3), world.between(0, 3)),
        () -> create(ColumnPaginationFilter.class, world.between(0, 3), world.anyQualifier()),
        () -> create(ColumnCountGetFilter.class, world.between(0, 4)),
        () -> create(FirstKeyOnlyFilter.class),
        this::firstKeyMatching,
        () -> create(KeyOnlyFilter.class, world.flip()),
        () -> create(TimestampsFilter.class, world.several(0, 4, world::timestamp), world.flip()));
  }

  Expression any() {
    return tree(world.between(0, MAX_DEPTH));
  }

  CompareOperator operator() {
    return world.pick(CompareOperator.LESS, CompareOperator.LESS_OR_EQUAL, CompareOperator.EQUAL,
        CompareOperator.NOT_EQUAL, CompareOperator.GREATER_OR_EQUAL, CompareOperator.GREATER);
  }

  private Expression tree(int depth) {
    if (depth == 0) {
      return world.pickFrom(leaves).get();
    }
    Supplier<Expression> child = () -> tree(world.oneIn(3) ? depth - 1 : 0);
    if (world.oneIn(4)) {
      return create(world.flip() ? SkipFilter.class : WhileMatchFilter.class, child.get());
    }
    return create(FilterList.class, world.pick(FilterList.Operator.values()),
        world.several(world.oneIn(10) ? 0 : 2, 3, child));
  }

  private Expression singleColumn(Class<?> type) {
    return create(type, world.family(), world.anyQualifier(), operator(), valueComparator())
        .withIf(world.flip(), "setFilterIfMissing", true)
        .withIf(world.oneIn(3), "setLatestVersionOnly", false);
  }

  private Expression dependentColumn() {
    return world.flip()
        ? create(DependentColumnFilter.class, world.family(), world.qualifier(), world.flip())
        : create(DependentColumnFilter.class, world.family(), world.qualifier(), world.flip(), operator(),
            valueComparator());
  }

  @SuppressWarnings("deprecation") // Servers still have to run it.
  private Expression firstKeyMatching() {
    return create(FirstKeyValueMatchingQualifiersFilter.class,
        callStatic(Collections.class, "singleton", world.anyQualifier()));
  }

  private Expression rowRange() {
    byte[][] bounds = {world.anyRow(), world.anyRow()};
    Arrays.sort(bounds, Bytes.BYTES_COMPARATOR);
    boolean oneRow = Arrays.equals(bounds[0], bounds[1]);
    return create(MultiRowRangeFilter.RowRange.class, world.oneIn(8) ? new byte[0] : bounds[0], oneRow || world.flip(),
        world.oneIn(8) ? new byte[0] : bounds[1], oneRow || world.flip());
  }

  private Expression fuzzyKey() {
    byte[] key = world.anyRow();
    byte[] mask = new byte[key.length];
    for (int i = 0; i < mask.length; i++) {
      mask[i] = (byte) world.between(0, 1);
    }
    return create(Pair.class, key, mask);
  }

  private byte[][] columnPrefixes() {
    TreeSet<byte[]> distinct = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    distinct.addAll(world.several(1, 3, world::anyQualifier));
    return distinct.toArray(byte[][]::new);
  }

  private Expression valueComparator() {
    if (world.values == Values.LONGS && world.flip()) {
      return create(LongComparator.class, world.number());
    }
    if (world.values == Values.DECIMALS && world.flip()) {
      return create(BigDecimalComparator.class, world.decimal());
    }
    return comparator(world.value(), world.values == Values.LONGS);
  }

  /** A component is compared only where everything has the sample's width. */
  private Expression comparator(byte[] sample, boolean fixedWidth) {
    if (fixedWidth && world.oneIn(4)) {
      int offset = world.between(0, sample.length - 1);
      return create(BinaryComponentComparator.class,
          Arrays.copyOfRange(sample, offset, world.between(offset + 1, sample.length)), offset);
    }
    switch (world.between(0, 9)) {
      case 0:
        return create(BinaryPrefixComparator.class, prefixOf(sample));
      case 1:
        return create(BitComparator.class, sample, world.pick(BitComparator.BitwiseOp.values()));
      case 2:
        return create(SubstringComparator.class, world.pick("", "a", "B", "Ab", "f"));
      case 3:
      case 4:
        return regex();
      case 5:
        return create(NullComparator.class);
      default:
        return create(BinaryComparator.class, sample);
    }
  }

  private Expression regex() {
    int flags = world.pick(Pattern.DOTALL, Pattern.DOTALL, 0, Pattern.CASE_INSENSITIVE, Pattern.MULTILINE);
    return create(RegexStringComparator.class, world.pickFrom(PATTERNS), flags)
        .withIf(world.flip(), "setCharset", StandardCharsets.ISO_8859_1);
  }

  private byte[] prefixOf(byte[] key) {
    return world.flip() ? key : Arrays.copyOf(key, world.between(0, key.length));
  }
}
