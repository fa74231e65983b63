package kasatka.bench;

import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The table on which features are measured, in one region. Row N has the number N, one of a hundred kinds, and a body
 * in a second family. One more row, after those, is wide.
 */
final class Events {
  static final TableName NAME = TableName.valueOf("events");
  static final byte[] DATA = Bytes.toBytes("d");
  static final byte[] BODIES = Bytes.toBytes("b");
  static final byte[] SCRATCH = Bytes.toBytes("s");
  static final byte[] NUMBER = Bytes.toBytes("number");
  static final byte[] KIND = Bytes.toBytes("kind");
  static final byte[] WIDE_ROW = Bytes.toBytes("wide");
  static final int ROWS = 200_000;
  static final int KINDS = 100;
  static final int WIDE_COLUMNS = 100_000;
  private static final int BODY_BYTES = 500;

  private Events() {
  }

  static byte[] key(int row) {
    return Bytes.toBytes("e" + (10_000_000 + row));
  }

  static byte[] kind(int row) {
    return Bytes.toBytes("kind-" + row % KINDS + "-of-event");
  }

  static void load(Connection connection) throws IOException, InterruptedException {
    TableDescriptorBuilder schema = TableDescriptorBuilder.newBuilder(NAME)
        .setCoprocessor("org.apache.hadoop.hbase.coprocessor.AggregateImplementation")
        .setCoprocessor("org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint").setSplitEnabled(false);
    for (byte[] family : new byte[][] {DATA, BODIES, SCRATCH}) {
      schema.setColumnFamily(ColumnFamilyDescriptorBuilder.of(family));
    }
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(schema.build());
    }
    try (BufferedMutator writer = connection.getBufferedMutator(NAME)) {
      for (int row = 0; row < ROWS; row++) {
        byte[] body = new byte[BODY_BYTES];
        ThreadLocalRandom.current().nextBytes(body);
        writer.mutate(new Put(key(row)).addColumn(DATA, NUMBER, Bytes.toBytes((long) row))
            .addColumn(DATA, KIND, kind(row)).addColumn(BODIES, null, body));
      }
      for (int column = 0; column < WIDE_COLUMNS; column++) {
        writer.mutate(new Put(WIDE_ROW).addColumn(DATA, Bytes.toBytes(column), kind(column)));
      }
    }
    UserTable.flush(connection, NAME);
  }
}
