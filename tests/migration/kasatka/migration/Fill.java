package kasatka.migration;

import static kasatka.support.Cells.bytes;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import kasatka.support.Await;
import kasatka.support.Cells;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;

/** Gives HBase one of each thing that a root directory can hold. Nothing is compacted unless it says so. */
final class Fill {
  /** For the tables and snapshots that cannot be migrated. */
  static final String REFUSED = "refused";

  private static final long YEAR_2020 = 1_577_836_800_000L;
  private static final long YEAR_2200 = 7_258_118_400_000L;
  private static final Duration FIFTY_YEARS = Duration.ofDays(50 * 365);

  private final Connection connection;
  private final Admin admin;
  private final int rows;

  Fill(Connection connection, int rows) throws IOException {
    this.connection = connection;
    this.admin = connection.getAdmin();
    this.rows = rows;
  }

  void run(Path scratch) throws Exception {
    Await.until("there is a table of grants", () -> admin.isTableAvailable(TableName.valueOf("hbase:acl")));
    admin.catalogJanitorSwitch(false);
    admin.createNamespace(NamespaceDescriptor.create("shop").addConfiguration("team", "sales").build());
    admin.createNamespace(NamespaceDescriptor.create("vacant").build());
    admin.createNamespace(NamespaceDescriptor.create("dropped").build());
    admin.deleteNamespace("dropped");
    historyWithFreshSplit();
    admin.flush(TableName.META_TABLE_NAME); // So that later files delete from this one.
    merged(scratch);
    tracked();
    restoredAndDisabled();
    droppedButForItsSnapshot();
    refused();
    grant("ann", Permission.newBuilder().withActions(Action.ADMIN));
    grant("@staff", Permission.newBuilder("shop").withActions(Action.READ, Action.CREATE));
    grant("bob", Permission.newBuilder(TableName.valueOf("shop:orders")).withFamily(bytes("a"))
        .withQualifier(bytes("q")).withActions(Action.READ, Action.WRITE));
  }

  /** Its region cannot open, so its procedure never ends. */
  void leaveTableHalfMade() throws Exception {
    TableName stuck = TableName.valueOf("stuck");
    admin.createTableAsync(table("stuck").setValue("hbase.table.sanity.checks", "false")
        .setRegionSplitPolicyClassName("NoSuchClass")
        .setColumnFamily(family("f", f -> f.setCompressionType(Algorithm.LZO))).build());
    Await.until("it has a region", () -> !MetaTableAccessor.getTableRegions(connection, stuck).isEmpty());
  }

  void leaveHoleAndOverlap() throws IOException {
    MetaTableAccessor.deleteRegionInfo(connection, admin.getRegions(TableName.valueOf("merged")).get(0));
    MetaTableAccessor.addRegionToMeta(connection,
        RegionInfoBuilder.newBuilder(TableName.valueOf("tracked")).setStartKey(bytes("x")).build());
  }

  private void historyWithFreshSplit() throws Exception {
    TableName name = create(table("shop:orders"),
        family("a", f -> f.setMaxVersions(3).setCompressionType(Algorithm.GZ)
            .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)),
        family("b", f -> f.setMaxVersions(2).setKeepDeletedCells(KeepDeletedCells.TRUE)
            .setCompressionType(Algorithm.SNAPPY).setDataBlockEncoding(DataBlockEncoding.PREFIX)
            .setBloomFilterType(BloomType.ROWCOL)),
        family("c", f -> f.setMaxVersions(5).setCompressionType(Algorithm.LZ4)
            .setDataBlockEncoding(DataBlockEncoding.ROW_INDEX_V1)),
        family("d", f -> f.setDataBlockEncoding(DataBlockEncoding.DIFF).setBloomFilterType(BloomType.NONE)));
    write(name, 0, rows, 1000);
    write(name, 0, rows, YEAR_2020);
    write(name, 0, rows / 4, YEAR_2020 + 1); // Wholly in one daughter, which gets a link.
    admin.modifyColumnFamily(name, ColumnFamilyDescriptorBuilder.newBuilder(admin.getDescriptor(name)
        .getColumnFamily(bytes("c"))).setTimeToLive((int) FIFTY_YEARS.toSeconds()).build());
    admin.snapshot("before-split", name);
    split(name);
    admin.snapshot("after-split", name);
    admin.cloneSnapshot("after-split", TableName.valueOf("clone"));
    write(TableName.valueOf("clone"), rows / 3, rows, YEAR_2020 + 2);
    try (Table table = connection.getTable(name)) { // These are in files only once HBase stops.
      table.put(Cells.put("late", "a:q", "stamped by the server"));
      table.put(Cells.put("late", "b:q", YEAR_2020, "with a TTL").setTTL(4 * FIFTY_YEARS.toMillis()));
      table.put(Cells.put("late", "d:q", YEAR_2200, "from the future"));
    }
  }

  private void merged(Path scratch) throws Exception {
    TableName name = TableName.valueOf("merged");
    admin.createTable(table("merged").setColumnFamily(family("f", f -> f)).build(),
        new byte[][] {bytes(row(rows / 3)), bytes(row(rows / 2) + ",\\x00")});
    write(name, 0, rows, YEAR_2020);
    List<RegionInfo> regions = admin.getRegions(name);
    admin.mergeRegionsAsync(new byte[][] {regions.get(0).getRegionName(), regions.get(1).getRegionName()}, false).get();

    Path file = new Path(scratch, "f/loaded");
    try (HFile.Writer writer = HFile.getWriterFactoryNoCache(connection.getConfiguration())
        .withPath(file.getFileSystem(connection.getConfiguration()), file)
        .withFileContext(new HFileContextBuilder().build()).create()) {
      writer.append(new KeyValue(bytes(row(1)), bytes("f"), bytes("q"), YEAR_2020, bytes("loaded over its twin")));
    }
    BulkLoadHFiles.create(connection.getConfiguration()).bulkLoad(name, scratch);
  }

  private void tracked() throws Exception {
    TableName name = create(table("tracked").setValue("hbase.store.file-tracker.impl", "FILE"), family("f", f -> f));
    write(name, 0, rows, YEAR_2020);
    split(name);
    write(name, 0, rows, YEAR_2020 + 1);
  }

  private void restoredAndDisabled() throws Exception {
    TableName name = create(table("restored.v-1").setCompactionEnabled(true), family("f", f -> f.setMaxVersions(2)));
    write(name, 0, rows, YEAR_2020);
    admin.snapshot("restored", name);
    write(name, 0, rows, YEAR_2020 + 1);
    admin.majorCompact(name);
    Await.until("it is compacted",
        () -> admin.getRegionMetrics(admin.getRegionServers().iterator().next(), name).get(0).getStoreFileCount() == 1);
    admin.disableTable(name);
    admin.restoreSnapshot("restored", false);
  }

  private void droppedButForItsSnapshot() throws Exception {
    TableName name = create(table("gone"), family("f", f -> f));
    write(name, 0, rows, YEAR_2020);
    admin.snapshot("of-gone", name);
    admin.disableTable(name);
    admin.deleteTable(name);
  }

  private void refused() throws Exception {
    TableName features = create(table(REFUSED + "-features").setRegionReplication(2)
        .setCoprocessor("org.apache.hadoop.hbase.constraint.ConstraintProcessor"),
        family("f", f -> f.setMobEnabled(true).setMobThreshold(0)));
    write(features, 0, 2, YEAR_2020);
    admin.snapshot(REFUSED + "-features", features);

    TableName guarded = create(table(REFUSED + "-cells"), family("f", f -> f));
    try (Table table = connection.getTable(guarded)) {
      table.put(Cells.put("r", "f:q", "for ann alone").setACL("ann", new Permission(Action.READ)));
    }
    admin.snapshot(REFUSED + "-cells", guarded);
  }

  private static TableDescriptorBuilder table(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name)).setCompactionEnabled(false);
  }

  private static ColumnFamilyDescriptor family(String name, UnaryOperator<ColumnFamilyDescriptorBuilder> options) {
    return options.apply(ColumnFamilyDescriptorBuilder.newBuilder(bytes(name)).setBlocksize(1024)).build();
  }

  private TableName create(TableDescriptorBuilder table, ColumnFamilyDescriptor... families) throws IOException {
    admin.createTable(table.setColumnFamilies(List.of(families)).build());
    return table.build().getTableName();
  }

  private static String row(int number) {
    return String.format("row%06d", number);
  }

  private static Row change(int number, byte[] family, long timestamp) {
    byte[] row = bytes(row(number));
    Put put = new Put(row, timestamp).addColumn(family, bytes("q"), bytes(number + " at " + timestamp));
    return switch ((int) ((number + timestamp) % 11)) {
      case 2 -> new Delete(row).addColumn(family, bytes("q"), timestamp - 1);
      case 4 -> new Delete(row).addColumns(family, bytes("q"), timestamp);
      case 6 -> new Delete(row).addFamily(family, timestamp);
      case 8 -> new Delete(row).addFamilyVersion(family, timestamp - 1);
      case 10 -> put.addColumn(family, bytes("\\x00\\xFF"), bytes(""));
      default -> put;
    };
  }

  /** One more file in each family, with puts and every kind of delete. */
  private void write(TableName name, int from, int to, long timestamp) throws Exception {
    List<Row> changes = new ArrayList<>();
    for (byte[] family : admin.getDescriptor(name).getColumnFamilyNames()) {
      for (int number = from; number < to; number++) {
        changes.add(change(number, family, timestamp));
      }
    }
    try (Table table = connection.getTable(name)) {
      table.batch(changes, new Object[changes.size()]);
    }
    admin.flush(name);
  }

  private void split(TableName name) throws Exception {
    admin.splitRegionAsync(admin.getRegions(name).get(0).getRegionName(), bytes(row(rows / 2))).get();
  }

  private void grant(String user, Permission.Builder permission) throws IOException {
    admin.grant(new UserPermission(user, permission.build()), false);
  }
}
