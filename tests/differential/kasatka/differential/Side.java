package kasatka.differential;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import kasatka.differential.Case.Upkeep;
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
  private static final AtomicLong NEXT_TABLE_ID = new AtomicLong(System.currentTimeMillis() * 1000);
  private static final String MORE_FILES_THAN_ANY_CASE_HAS = "1000";

  private final TableName name = TableName.valueOf("differential" + NEXT_TABLE_ID.incrementAndGet());
  private final boolean reference;
  private final Admin admin;
  private final Table table;

  /** The reference is HBase, which is helped round the defects that no choice of operations avoids. */
  Side(Connection connection, Case setup, boolean reference) throws IOException {
    this.reference = reference;
    admin = connection.getAdmin();
    TableDescriptorBuilder schema = TableDescriptorBuilder.newBuilder(name)
        .setValue("hbase.table.sanity.checks", "false")
        .setValue("hbase.hstore.compaction.min", MORE_FILES_THAN_ANY_CASE_HAS)
        .setValue("hbase.hstore.compaction.max", MORE_FILES_THAN_ANY_CASE_HAS)
        .setValue("hbase.hstore.blockingStoreFiles", MORE_FILES_THAN_ANY_CASE_HAS);
    for (Object builder : (List<?>) setup.families.evaluate()) {
      ColumnFamilyDescriptorBuilder family = (ColumnFamilyDescriptorBuilder) builder;
      // With several blocks HBase steps where it would seek, and then passes over family markers.
      schema.setColumnFamily((reference ? family.setBlocksize(1 << 20) : family).build());
    }
    admin.createTable(schema.build(), ((List<?>) setup.splitKeys.evaluate()).toArray(byte[][]::new));
    table = connection.getTable(name);
  }

  /** The answer as text, or the class of the exception. */
  String run(Expression operation) throws Exception {
    Object request = operation.evaluate();
    if (request instanceof Upkeep) {
      keepUp((Upkeep) request);
      return "done";
    }
    try {
      return request instanceof Scan ? Answers.ofScan((Scan) request, Cells.scan(table, (Scan) request))
          : Answers.of(send(request));
    } catch (IOException | RuntimeException e) {
      return Answers.of(e);
    }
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

  private void keepUp(Upkeep upkeep) throws Exception {
    if (upkeep == Upkeep.MAJOR_COMPACT) {
      Await.majorCompaction(admin, name);
    } else if (reference) {
      flushWithoutLosingMarkers();
    } else {
      flush();
    }
  }

  /** HBase's flush drops the markers that lie behind a column's surplus or deleted versions. This puts them back. */
  private void flushWithoutLosingMarkers() throws IOException {
    Set<Cell> lost = markers();
    flush();
    lost.removeAll(markers());
    List<Delete> deletes = new ArrayList<>();
    for (Cell marker : lost) {
      deletes.add(new Delete(CellUtil.cloneRow(marker)).add(marker));
    }
    if (!deletes.isEmpty()) {
      table.delete(deletes);
      flush();
    }
  }

  private Set<Cell> markers() throws IOException {
    Set<Cell> markers = new TreeSet<>(CellComparator.getInstance());
    Cells.scan(table, new Scan().setRaw(true).readAllVersions())
        .forEach(row -> row.listCells().stream().filter(CellUtil::isDelete).forEach(markers::add));
    return markers;
  }

  /** Region by region, since HBase takes far longer over a whole table. */
  private void flush() throws IOException {
    for (RegionInfo region : admin.getRegions(name)) {
      admin.flushRegion(region.getRegionName());
    }
  }
}
