package kasatka.differential;

import static kasatka.differential.Expression.callStatic;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kasatka.support.Cells;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.util.Bytes;

/** One case's dice, its schema, and the few keys, values and times that its operations share, so that they collide. */
final class World {
  /** Numeric comparators read past the end of anything but their own kind of value. */
  enum Values { TEXT, LONGS, DECIMALS }

  /** In 2096. No TTL reaches it, and an increment of such a cell is stamped from the cell and not from the clock. */
  static final long FUTURE = 4_000_000_000_000L;

  private static final int TTL_SECONDS = 86_400;
  private static final int RECENT_TICKS = 6;
  private static final List<String> ROWS = List.of("\\x00", "a", "a\\x00", "aa", "ab", "abc", "a\\xFF", "b", "ba", "bb",
      "c", "\\xFF", "\\xFF\\xFF");
  private static final List<String> TWO_BYTE_ROWS = List.of("a\\x00", "aa", "ab", "ac", "a\\xFF", "ba", "bb", "bc",
      "ca", "cb", "\\xFFa", "\\xFF\\xFF");
  private static final List<String> QUALIFIERS = List.of("\\x00", "a", "aa", "ab", "b", "c", "\\xFF");
  private static final List<String> TEXTS = List.of("", "a", "A", "ab", "aB", "abc", "b", "ba", "\\x00", "a\\x0Ab",
      "\\xC3\\xA9", "\\xFF", "\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x07");
  private static final List<String> DECIMALS = List.of("0", "1", "1.0", "1.00", "-1.5", "0.25", "3E+2", "300.5",
      "123456789012345678901234567890.5");

  final Values values;
  final boolean twoByteRows;
  final boolean newVersions;
  final boolean emptyQualifier;
  final boolean hasPast;
  final List<byte[]> families;
  final List<byte[]> qualifiers;
  final List<byte[]> splitKeys;
  final Expression schema; // A list of ColumnFamilyDescriptorBuilder.
  private final Random random;
  private final List<byte[]> possibleRows;
  private final List<byte[]> rows;
  private long clock = RECENT_TICKS;

  World(long seed) {
    // Random's first draws from neighbouring seeds are alike.
    random = new Random(new SplittableRandom(seed).nextLong());
    values = pick(Values.TEXT, Values.TEXT, Values.LONGS, Values.LONGS, Values.DECIMALS);
    twoByteRows = oneIn(3);
    newVersions = oneIn(5);
    hasPast = oneIn(2);
    families = some(bytesOf(List.of("f", "ff", "g")), 1, 3);
    emptyQualifier = !newVersions && oneIn(5);
    qualifiers = new ArrayList<>(some(bytesOf(QUALIFIERS), 2, 5));
    if (emptyQualifier) {
      qualifiers.add(new byte[0]);
    }
    possibleRows = bytesOf(twoByteRows ? TWO_BYTE_ROWS : ROWS);
    rows = some(possibleRows, 2, 9);
    splitKeys = oneIn(2) ? List.of() : some(possibleRows, 1, 2);
    schema = Expression.of(families.stream().map(this::describe).toList());
  }

  int between(int lowest, int highest) {
    return random.nextInt(lowest, highest + 1);
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  boolean flip() {
    return random.nextBoolean();
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> T pickFrom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Distinct choices, in any order. */
  <T> List<T> some(List<T> choices, int fewest, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(choices.size(), between(fewest, most)));
  }

  <T> List<T> several(int fewest, int most, Supplier<T> maker) {
    return Stream.generate(maker).limit(between(fewest, most)).toList();
  }

  byte[] row() {
    return pickFrom(rows);
  }

  int shortestRow() {
    return twoByteRows ? 2 : 1;
  }

  List<byte[]> distinctRows() {
    return some(rows, 2, 6);
  }

  /** A row that may never be written. */
  byte[] anyRow() {
    return pickFrom(possibleRows);
  }

  byte[] family() {
    return pickFrom(families);
  }

  /** Now and then one that the table lacks. */
  byte[] anyFamily() {
    return oneIn(300) ? Cells.bytes("absent") : family();
  }

  byte[] qualifier() {
    return pickFrom(qualifiers);
  }

  /** Not the empty one, whose markers can send HBase into an endless loop. */
  byte[] namedQualifier() {
    return pickFrom(qualifiers.stream().filter(qualifier -> qualifier.length > 0).toList());
  }

  /** A qualifier that may never be written. */
  byte[] anyQualifier() {
    return oneIn(4) ? Cells.bytes(oneIn(8) ? "" : pickFrom(QUALIFIERS)) : qualifier();
  }

  byte[] value() {
    switch (values) {
      case LONGS:
        return Bytes.toBytes(number());
      case DECIMALS:
        return Bytes.toBytes(decimal());
      default:
        return Cells.bytes(pickFrom(TEXTS));
    }
  }

  long number() {
    return oneIn(20) ? pick(Long.MIN_VALUE, Long.MAX_VALUE) : between(-2, 4);
  }

  BigDecimal decimal() {
    return new BigDecimal(pickFrom(DECIMALS));
  }

  /** Moves time on now and then, so that markers do not hide everything for good. */
  void tick() {
    clock += oneIn(10) ? 1 : 0;
  }

  long timestamp() {
    return recent(hasPast && oneIn(2) ? 0 : FUTURE);
  }

  /** Mostly in the past, if there is one: a marker in the future hides all of it. */
  long markerTimestamp() {
    return Math.max(0, recent(hasPast && !oneIn(5) ? 0 : FUTURE) - 2);
  }

  long futureTimestamp() {
    return recent(FUTURE);
  }

  /** The arguments of a setTimeRange. */
  Object[] timeBounds() {
    long one = oneIn(4) ? 0 : timestamp();
    long other = oneIn(4) ? Long.MAX_VALUE : timestamp() + 1;
    return new Object[] {Math.min(one, other), Math.max(one, other)};
  }

  Expression timeRange() {
    return callStatic(TimeRange.class, "between", timeBounds());
  }

  private long recent(long era) {
    return era + (oneIn(8) ? random.nextLong(clock) : clock - random.nextInt(RECENT_TICKS + 1));
  }

  private Expression describe(byte[] family) {
    int versions = pick(1, 1, 2, 3, 5, 1000);
    boolean expires = hasPast && oneIn(2);
    boolean ordered = newVersions && !oneIn(4);
    return callStatic(ColumnFamilyDescriptorBuilder.class, "newBuilder", family)
        .withIf(versions > 1, "setMaxVersions", versions)
        .withIf(expires, "setTimeToLive", TTL_SECONDS)
        .withIf(expires && !ordered && oneIn(2), "setMinVersions", between(1, Math.min(versions, 3)))
        .withIf(!emptyQualifier && oneIn(3), "setKeepDeletedCells", pick(KeepDeletedCells.TRUE, KeepDeletedCells.TTL))
        .withIf(ordered, "setNewVersionBehavior", true)
        .withIf(oneIn(2), "setBlocksize", pick(1, 100, 300));
  }

  private static List<byte[]> bytesOf(List<String> texts) {
    return texts.stream().map(Cells::bytes).toList();
  }
}
