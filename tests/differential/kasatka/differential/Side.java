package kasatka.differential;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import kasatka.support.Await;
import kasatka.support.Cells;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** A case's table on one server. */
final class Side implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final AtomicLong NEXT_TABLE_ID = new AtomicLong(System.currentTimeMillis() * 1000);
  private static final String MORE_FILES_THAN_ANY_CASE_HAS = "1000";

  private final TableName name = TableName.valueOf("differential" + NEXT_TABLE_ID.incrementAndGet());
  private final Admin admin;
  private final Table table;

  Side(Connection connection, Case setup, boolean oneBlockPerFile) throws IOException {
    admin = connection.getAdmin();
    TableDescriptorBuilder schema = TableDescriptorBuilder.newBuilder(name)
        .setValue("hbase.table.sanity.checks", "false")
        .setValue("hbase.hstore.compaction.min", MORE_FILES_THAN_ANY_CASE_HAS)
        .setValue("hbase.hstore.compaction.max", MORE_FILES_THAN_ANY_CASE_HAS)
        .setValue("hbase.hstore.blockingStoreFiles", MORE_FILES_THAN_ANY_CASE_HAS);
    for (Object builder : (List<?>) setup.families.evaluate()) {
      ColumnFamilyDescriptorBuilder family = (ColumnFamilyDescriptorBuilder) builder;
      schema.setColumnFamily((oneBlockPerFile ? family.setBlocksize(1 << 20) : family).build());
    }
    admin.createTable(schema.build(), ((List<?>) setup.splitKeys.evaluate()).toArray(byte[][]::new));
    table = connection.getTable(name);
  }

  /** The answer as text, or the class of the exception. */
  String run(Expression operation) throws InterruptedException {
    Object request = operation.evaluate();
    Instant deadline = Instant.now().plus(PATIENCE);
    try {
      return request instanceof Scan ? Answers.ofScan((Scan) request, Cells.scan(table, (Scan) request))
          : Answers.of(send(request));
    } catch (IOException | RuntimeException e) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("a server never answered " + operation, e);
      }
      return Answers.of(e);
    }
  }

  /** Region by region, since HBase takes far longer over a whole table. */
  void flush() throws IOException {
    for (RegionInfo region : admin.getRegions(name)) {
      admin.flushRegion(region.getRegionName());
    }
  }

  void majorCompact() throws Exception {
    Await.majorCompaction(admin, name);
  }

  Set<Cell> markers() throws IOException {
    Set<Cell> markers = new TreeSet<>(CellComparator.getInstance());
    Cells.scan(table, new Scan().setRaw(true).readAllVersions())
        .forEach(row -> row.listCells().stream().filter(CellUtil::isDelete).forEach(markers::add));
    return markers;
  }

  void writeToAFile(Set<Cell> markers) throws IOException {
    for (Cell marker : markers) {
      table.delete(new Delete(CellUtil.cloneRow(marker)).add(marker));
    }
    flush();
  }

  @Override
  public void close() throws IOException {
    admin.disableTable(name);
    admin.deleteTable(name);
  }

  private Object send(Object request) throws IOException, InterruptedException {
    if (request instanceof Get) {
      return table.get((Get) request);
    } else if (request instanceof Put) {
      table.put((Put) request);
      return "done";
    } else if (request instanceof Delete) {
      table.delete((Delete) request);
      return "done";
    } else if (request instanceof Increment) {
      return table.increment((Increment) request);
    } else if (request instanceof Append) {
      return table.append((Append) request);
    } else if (request instanceof RowMutations) {
      return table.mutateRow((RowMutations) request);
    } else if (request instanceof CheckAndMutate) {
      return table.checkAndMutate((CheckAndMutate) request);
    }
    List<Row> actions = ((List<?>) request).stream().map(Row.class::cast).toList();
    Object[] outcomes = new Object[actions.size()];
    try {
      table.batch(actions, outcomes);
    } catch (RetriesExhaustedWithDetailsException alsoInTheOutcomes) {
      return outcomes;
    }
    return outcomes;
  }
}
