package kasatka.replication;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** A program that keeps writing to a table of HBase while that moves, and its operator. */
public final class Application implements Commands {
  private static final int ROWS = 20_000;
  private static final int COUNTERS = 50;
  private static final int WRITERS = 3;
  private static final int BATCH_ROWS = 20;
  private static final int MOST_VALUE_BYTES = 200;
  private static final long BRIEF_MILLIS = 2000;
  private static final byte[] LATEST = Bytes.toBytes("latest");
  // Deleting a version, or its expiry, may uncover one past VERSIONS until a flush. So this family has no limit.
  private static final byte[] HISTORY = Bytes.toBytes("history");
  private static final byte[] COUNT = Bytes.toBytes("count");

  private final Connection source = ConnectionFactory.createConnection(HBaseConfiguration.create());
  private final Admin admin = source.getAdmin();
  private final TableName name;
  private final Configuration peer = HBaseConfiguration.create();
  private final ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
  private final List<Future<?>> writers = new ArrayList<>();
  private final AtomicLong operations = new AtomicLong();
  private final AtomicLong increments = new AtomicLong();
  private volatile boolean isStopping;

  private Application(String table, String peerPort) throws IOException {
    name = TableName.valueOf(table);
    peer.set(HConstants.ZOOKEEPER_CLIENT_PORT, peerPort);
  }

  /** Takes the table's name, which is also the peer's, and the port of the peer's ZooKeeper. */
  public static void main(String[] arguments) throws IOException {
    new Application(arguments[0], arguments[1]).serve();
  }

  @Override
  public Object execute(String[] words) throws Exception {
    switch (words[0]) {
      case "start" -> start();
      case "snapshot" -> admin.snapshot(name.getNameAsString(), name);
      case "enable-peer" -> admin.enableReplicationPeer(name.getNameAsString());
      case "remove-peer" -> admin.removeReplicationPeer(name.getNameAsString());
      case "split" -> admin.split(name, Bytes.toBytes(words[1]));
      case "operations" -> {
        for (Future<?> writer : writers.stream().filter(Future::isDone).toList()) {
          writer.get();
        }
        return operations.get();
      }
      case "stop" -> {
        isStopping = true;
        for (Future<?> writer : writers) {
          writer.get();
        }
        return increments.get();
      }
      case "digest" -> {
        try (Connection connection = ConnectionFactory.createConnection(peer)) {
          return digest(source) + " " + digest(connection);
        }
      }
      default -> throw new IllegalArgumentException("unknown command " + words[0]);
    }
    return "";
  }

  private void start() throws IOException {
    admin.createTable(TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(LATEST).setMaxVersions(2).build())
        .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(HISTORY).setMaxVersions(Integer.MAX_VALUE).build())
        .build(), row(ROWS / 4), row(ROWS * 3 / 4), 4);
    // These reach the peer only in the snapshot.
    List<Put> puts = new ArrayList<>();
    for (int number = 0; number < ROWS; number++) {
      puts.add(put(row(number), ThreadLocalRandom.current()));
    }
    source.getTable(name).put(puts);
    for (int i = 0; i < WRITERS; i++) {
      writers.add(pool.submit(() -> {
        for (Table table = source.getTable(name); !isStopping; operations.incrementAndGet()) {
          write(table, ThreadLocalRandom.current());
        }
        return null;
      }));
    }
  }

  private void write(Table table, Random random) throws IOException {
    byte[] row = row(random.nextInt(ROWS));
    switch (random.nextInt(12)) {
      case 0 -> table.delete(new Delete(row));
      case 1 -> table.delete(new Delete(row).addFamily(LATEST));
      case 2 -> table.delete(new Delete(row).addColumns(LATEST, column(random)));
      case 3 -> table.delete(new Delete(row).addColumn(HISTORY, column(random)));
      case 4 -> {
        Result history = table.get(new Get(row).addFamily(HISTORY));
        if (!history.isEmpty()) {
          table.delete(new Delete(row).addFamilyVersion(HISTORY, history.rawCells()[0].getTimestamp()));
        }
      }
      case 5 -> table.mutateRow(RowMutations.of(List.of(new Delete(row).addColumns(LATEST, column(random)),
          new Put(row).addColumn(HISTORY, column(random), value(random)))));
      case 6 -> table.put(new Put(row).addColumn(HISTORY, column(random), value(random)).setTTL(BRIEF_MILLIS));
      case 7 -> table.append(new Append(row).addColumn(LATEST, column(random), Bytes.toBytes("+")));
      case 8, 9 -> {
        byte[] counter = Bytes.add(row(random.nextInt(COUNTERS) * (ROWS / COUNTERS)), COUNT);  // Which no one deletes.
        table.incrementColumnValue(counter, LATEST, COUNT, 1);
        increments.incrementAndGet();
      }
      case 10 -> table.put(random.ints(BATCH_ROWS, 0, ROWS).mapToObj(number -> put(row(number), random)).toList());
      default -> table.put(put(row, random));
    }
  }

  /** A checksum of every version, and the sum of the counters. */
  private String digest(Connection connection) throws IOException {
    CRC32C checksum = new CRC32C();
    long sum = 0;
    try (ResultScanner rows = connection.getTable(name).getScanner(new Scan().readAllVersions())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          checksum.update(KeyValueUtil.copyToNewKeyValue(cell).getKey());
          checksum.update(CellUtil.cloneValue(cell));
        }
        sum += row.containsColumn(LATEST, COUNT) ? Bytes.toLong(row.getValue(LATEST, COUNT)) : 0;
      }
    }
    return checksum.getValue() + " " + sum;
  }

  private static Put put(byte[] row, Random random) {
    return new Put(row).addColumn(LATEST, column(random), value(random))
        .addColumn(HISTORY, column(random), value(random));
  }

  private static byte[] row(int number) {
    return Bytes.toBytes(String.format("%05d", number));
  }

  private static byte[] column(Random random) {
    return Bytes.toBytes("c" + random.nextInt(3));
  }

  private static byte[] value(Random random) {
    byte[] value = new byte[random.nextInt(MOST_VALUE_BYTES)];
    random.nextBytes(value);
    return value;
  }
}
