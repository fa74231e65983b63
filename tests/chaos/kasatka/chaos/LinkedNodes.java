package kasatka.chaos;

import static kasatka.support.Cells.bytes;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Chains of rows with random keys, in which each names one that was acknowledged before it was written. The families
 * fill at different rates, so they flush at different times. No call may fail, so the table must hold exactly these.
 */
final class LinkedNodes extends Workload {
  static final byte[] BIG = bytes("big");
  static final byte[] LINK = bytes("link");
  static final byte[] TINY = bytes("tiny");
  static final int CHAINS_PER_WRITER = 500; // A batch adds a node to each.
  static final int WRITERS = 3;
  private static final byte[] COLUMN = {};
  private static final double WALKS_PER_SECOND = 10;
  private static final int STEPS_PER_WALK = 5;
  private static final int EXAMPLES = 5;

  private final double nodesPerSecond;
  private final AtomicIntegerArray acknowledged = new AtomicIntegerArray(WRITERS);

  /** The writer's node of this index. */
  record Node(int writer, int index) {
    long key() {
      return keyOf((long) writer << Integer.SIZE | index);
    }

    byte[] row() {
      return Bytes.toBytes(key());
    }

    /** The first of a chain names itself. */
    Node previous() {
      return index < CHAINS_PER_WRITER ? this : new Node(writer, index - CHAINS_PER_WRITER);
    }

    byte[] link() {
      return ByteBuffer.allocate(2 * Long.BYTES).putLong(previous().key()).putInt(writer).putInt(index).array();
    }

    byte[] tiny() {
      return new byte[] {(byte) index};
    }

    byte[] big() {
      byte[] value = new byte[index % 64 == 0 ? 2000 : 20 + index % 64];
      new SplittableRandom(key()).nextBytes(value);
      return value;
    }

    Put put() {
      return new Put(row(), true).addColumn(BIG, COLUMN, big()).addColumn(LINK, COLUMN, link())
          .addColumn(TINY, COLUMN, tiny());
    }

    boolean isWholeIn(Result found) {
      Cell[] cells = found.rawCells();
      return found.size() == 3 && Arrays.equals(found.getRow(), row()) && CellUtil.matchingValue(cells[0], big())
          && CellUtil.matchingValue(cells[1], link()) && CellUtil.matchingValue(cells[2], tiny());
    }
  }

  LinkedNodes(Connection connection, TableName table, double nodesPerSecond) throws IOException {
    super(connection, table);
    this.nodesPerSecond = nodesPerSecond;
    create("big", "link", "tiny");
  }

  @Override
  void start() {
    IntStream.range(0, WRITERS)
        .forEach(writer -> repeat(nodesPerSecond / WRITERS / CHAINS_PER_WRITER, () -> lengthen(writer)));
    repeat(WALKS_PER_SECOND, this::walk);
  }

  long count() {
    return IntStream.range(0, WRITERS).mapToLong(acknowledged::get).sum();
  }

  void lengthen(int writer) throws IOException {
    int first = acknowledged.get(writer);
    try (Table nodes = connection.getTable(table)) {
      nodes.put(IntStream.range(first, first + CHAINS_PER_WRITER).mapToObj(i -> new Node(writer, i).put()).toList());
    }
    acknowledged.addAndGet(writer, CHAINS_PER_WRITER);
  }

  @Override
  Map<String, Long> verify() throws IOException {
    Map<String, List<String>> defects = new TreeMap<>();
    LongStream.Builder scanned = LongStream.builder();
    LongStream.Builder links = LongStream.builder();
    try (ResultScanner rows = connection.getTable(table).getScanner(new Scan().setCacheBlocks(false))) {
      for (Result row : rows) {
        long key = Bytes.toLong(row.getRow());
        scanned.add(key);
        byte[] link = row.getValue(LINK, COLUMN);
        if (link != null) {
          links.add(Bytes.toLong(link));
        }
        if (link == null || !new Node(Bytes.toInt(link, 8), Bytes.toInt(link, 12)).isWholeIn(row)) {
          note(defects, "torn", row);
        }
      }
    }
    long[] keys = scanned.build().sorted().toArray();
    links.build().filter(link -> Arrays.binarySearch(keys, link) < 0)
        .forEach(link -> note(defects, "dangling", Long.toHexString(link)));
    IntStream.range(0, WRITERS).forEach(writer -> IntStream.range(0, acknowledged.get(writer))
        .mapToObj(index -> new Node(writer, index)).filter(node -> Arrays.binarySearch(keys, node.key()) < 0)
        .forEach(node -> note(defects, "lost", node + " at " + Long.toHexString(node.key()))));
    assertTrue("of " + count() + " nodes a scan found " + keys.length + ", and among them: " + defects,
        defects.isEmpty() && keys.length == count());
    return Map.of("Linked nodes", count());
  }

  /** Half of the walks begin at one of the newest nodes. */
  private void walk() throws IOException {
    Random random = ThreadLocalRandom.current();
    int writer = random.nextInt(WRITERS);
    int end = acknowledged.get(writer);
    if (end == 0) {
      return;
    }
    Node node = new Node(writer, random.nextInt(random.nextBoolean() ? 0 : end - CHAINS_PER_WRITER, end));
    try (Table nodes = connection.getTable(table)) {
      for (int step = 0; step < STEPS_PER_WALK; step++, node = node.previous()) {
        Result row = nodes.get(new Get(node.row()));
        assertTrue(node + " was read as " + row, node.isWholeIn(row));
      }
    }
  }

  private static void note(Map<String, List<String>> defects, String kind, Object example) {
    List<String> examples = defects.computeIfAbsent(kind, unused -> new ArrayList<>());
    if (examples.size() < EXAMPLES) {
      examples.add(example.toString());
    }
  }
}
