package kasatka.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/**
 * YCSB's calls on the stock client, one call each, for one thread. CoreWorkload ignores the status of a call, so a
 * failure or a wrong answer is thrown. The workloads always read all fields and never delete.
 */
final class Binding extends DB implements AutoCloseable {
  private final UserTable contents;
  private final Table table;

  Binding(UserTable contents) throws IOException {
    this.contents = contents;
    this.table = contents.open();
  }

  @Override
  public Status read(String tableName, String key, Set<String> fields, Map<String, ByteIterator> values) {
    try {
      Result row = table.get(new Get(Bytes.toBytes(key)).addFamily(UserTable.FAMILY));
      copyFields(row, values);
      checkKey(key, row);
      return Status.OK;
    } catch (IOException e) {
      throw new UncheckedIOException("read of " + key, e);
    }
  }

  @Override
  public Status scan(
      String tableName, String startKey, int limit, Set<String> fields, Vector<HashMap<String, ByteIterator>> rows) {
    String lastKey = contents.lastKey();
    Scan scan = new Scan().withStartRow(Bytes.toBytes(startKey)).addFamily(UserTable.FAMILY).setLimit(limit);
    try (ResultScanner scanner = table.getScanner(scan)) {
      byte[] reached = HConstants.EMPTY_BYTE_ARRAY;
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        if (rows.isEmpty()) {
          checkKey(startKey, row);
        }
        if (Bytes.compareTo(row.getRow(), reached) <= 0) {
          throw new IOException("rows are out of order at " + row);
        }
        reached = row.getRow();
        rows.add(new HashMap<>());
        copyFields(row, rows.lastElement());
      }
      boolean endedEarly = rows.size() < limit && Bytes.toString(reached).compareTo(lastKey) < 0;
      if (endedEarly || rows.size() > limit) {
        throw new IOException(rows.size() + " rows came back for a limit of " + limit);
      }
      return Status.OK;
    } catch (IOException e) {
      throw new UncheckedIOException("scan from " + startKey, e);
    }
  }

  @Override
  public Status update(String tableName, String key, Map<String, ByteIterator> values) {
    Put put = new Put(Bytes.toBytes(key));
    values.forEach((field, value) -> put.addColumn(UserTable.FAMILY, Bytes.toBytes(field), value.toArray()));
    try {
      table.put(put);
      return Status.OK;
    } catch (IOException e) {
      throw new UncheckedIOException("write of " + key, e);
    }
  }

  @Override
  public Status insert(String tableName, String key, Map<String, ByteIterator> values) {
    Status status = update(tableName, key, values);
    contents.noteInserted(key);
    return status;
  }

  @Override
  public Status delete(String tableName, String key) {
    throw new UnsupportedOperationException("no core workload deletes");
  }

  @Override
  public void close() throws IOException {
    table.close();
  }

  private static void checkKey(String key, Result row) throws IOException {
    if (!key.equals(Bytes.toString(row.getRow()))) {
      throw new IOException("another row came back: " + row);
    }
  }

  private static void copyFields(Result row, Map<String, ByteIterator> values) throws IOException {
    UserTable.checkWhole(row);
    for (Cell cell : row.rawCells()) {
      values.put(Bytes.toString(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength()),
          new ByteArrayByteIterator(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()));
    }
  }
}
