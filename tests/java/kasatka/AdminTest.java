package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import kasatka.support.Await;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotDisabledException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The life of a table, and the error for each step taken out of turn. */
public class AdminTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private Admin admin;

  @Before
  public void openAdmin() throws IOException {
    admin = SERVER.admin();
  }

  @Test
  public void disabledTableHasNoRegionsForTheShellToWaitFor() throws IOException {
    TableName name = SERVER.create(1, "m").getName();
    assertEquals(2, admin.getClusterMetrics().getTableRegionStatesCount().get(name).getTotalRegions());
    admin.disableTable(name);
    assertEquals(0, admin.getClusterMetrics().getTableRegionStatesCount().get(name).getTotalRegions());
  }

  @Test
  public void createdTablesAreListedInOrder() throws IOException {
    TableName first = SERVER.newName();
    TableName second = SERVER.own(first + "-b");
    assertFalse(admin.tableExists(first));
    admin.createTable(schema(second, family("f")));
    admin.createTable(schema(first, family("f")));

    assertTrue(admin.tableExists(first));
    assertTrue(admin.isTableEnabled(first));
    assertTrue(admin.isTableAvailable(first));
    Pattern both = Pattern.compile(first + ".*");
    assertEquals(List.of(first, second), List.of(admin.listTableNames(both)));
    assertEquals(List.of(first, second),
        admin.listTableDescriptors(both).stream().map(TableDescriptor::getTableName).toList());
    assertEquals(List.of(second), List.of(admin.listTableNames(Pattern.compile(second.getNameAsString()))));
    assertTrue(List.of(admin.listTableNames()).containsAll(List.of(first, second)));
    assertFalse(List.of(admin.listTableNames()).contains(TableName.META_TABLE_NAME));
  }

  @Test
  public void describeEchoesTheSchema() throws IOException {
    TableDescriptor schema = TableDescriptorBuilder
        .newBuilder(schema(SERVER.newName(), family("plain"), family("tuned").setMaxVersions(7).setBlocksize(4096)
            .setBloomFilterType(BloomType.NONE).setInMemory(true).setValue("note", "kept")))
        .setMemStoreFlushSize(32 << 20)
        .setValue("owner-team", "storage")
        .build();
    admin.createTable(schema);

    TableDescriptor described = admin.getDescriptor(schema.getTableName());
    assertArrayEquals(schema.getColumnFamilies(), described.getColumnFamilies());
    assertEquals(32 << 20, described.getMemStoreFlushSize());
    assertEquals("storage", described.getValue("owner-team"));
  }

  @Test
  public void preSplitRegionsCoverAllRows() throws IOException {
    TableName name = SERVER.create(1, "m", "\\x80", "c").getName();
    assertEquals(List.of("..c", "c..m", "m..\\x80", "\\x80.."), SERVER.regionBounds(name));
  }

  @Test
  public void secondCreateIsRefusedAndChangesNothing() throws IOException {
    Table table = SERVER.create(1);
    table.put(put("r", "f:q", 1, "v"));
    assertThrows(TableExistsException.class, () -> admin.createTable(schema(table.getName(), family("other"))));
    assertEquals(List.of("r/f:q@1=v"), render(table.get(get("r"))));
  }

  @Test
  public void createNeedsAFamilyAndAKnownNamespace() throws IOException {
    TableName name = SERVER.newName();
    IOException noFamily = assertThrows(DoNotRetryIOException.class, () -> admin.createTable(schema(name)));
    assertTrue(noFamily.getMessage(), noFamily.getMessage().contains("family"));
    assertFalse(admin.tableExists(name));
    assertThrows(NamespaceNotFoundException.class,
        () -> admin.createTable(schema(TableName.valueOf("absent:t"), family("f"))));
  }

  @Test
  public void disabledTableRefusesCallsAndKeepsItsRows() throws IOException {
    Table table = SERVER.create(1, "m");
    TableName name = table.getName();
    table.put(List.of(put("a", "f:q", 1, "v"), put("z", "g:q", 1, "v")));
    assertThrows(TableNotDisabledException.class, () -> admin.enableTable(name));

    admin.disableTable(name);
    assertTrue(admin.isTableDisabled(name));
    assertFalse(admin.isTableEnabled(name));
    assertThrows(TableNotEnabledException.class, () -> admin.disableTable(name));
    assertThrows(TableNotEnabledException.class, () -> admin.flush(name));
    assertThrows(TableNotEnabledException.class, () -> table.get(get("a")));
    assertThrows(TableNotEnabledException.class, () -> table.put(put("b", "f:q", "refused")));

    admin.enableTable(name);
    assertTrue(admin.isTableEnabled(name));
    assertEquals(List.of("a/f:q@1=v", "z/g:q@1=v"), render(scan(table, new Scan())));
  }

  @Test
  public void truncateEmptiesATableAndEnablesIt() throws IOException {
    Table table = SERVER.create(3, "m");
    TableName name = table.getName();
    assertThrows(TableNotDisabledException.class, () -> admin.truncateTable(name, false));

    for (boolean keepSplits : new boolean[] {true, false}) {
      writeToFileAndMemory(table);
      admin.disableTable(name);
      admin.truncateTable(name, keepSplits);
      assertTrue(admin.isTableEnabled(name));
      assertEquals(keepSplits ? List.of("..m", "m..") : List.of(".."), SERVER.regionBounds(name));
      assertEquals(List.of(), scan(table, new Scan().setRaw(true)));
      assertEquals(3, admin.getDescriptor(name).getColumnFamily(bytes("f")).getMaxVersions());
    }
  }

  @Test
  public void droppedTableLeavesNothingToItsNamesake() throws IOException {
    Table table = SERVER.create(1, "m");
    TableName name = table.getName();
    writeToFileAndMemory(table);
    assertThrows(TableNotDisabledException.class, () -> admin.deleteTable(name));

    admin.disableTable(name);
    admin.deleteTable(name);
    assertFalse(admin.tableExists(name));
    assertFalse(List.of(admin.listTableNames()).contains(name));
    assertThrows(TableNotFoundException.class, () -> table.get(get("a")));

    admin.createTable(Schemas.twoFamilies(name, 1));
    assertEquals(List.of(), scan(table, new Scan().setRaw(true)));
  }

  @Test
  public void everyStepOnAMissingTableSaysSo() {
    TableName name = SERVER.newName();
    assertThrows(TableNotFoundException.class, () -> admin.getDescriptor(name));
    assertThrows(TableNotFoundException.class, () -> admin.isTableEnabled(name));
    assertThrows(TableNotFoundException.class, () -> admin.disableTable(name));
    assertThrows(TableNotFoundException.class, () -> admin.enableTable(name));
    assertThrows(TableNotFoundException.class, () -> admin.truncateTable(name, false));
    assertThrows(TableNotFoundException.class, () -> admin.deleteTable(name));
    assertThrows(TableNotFoundException.class, () -> admin.flush(name));
    assertThrows(TableNotFoundException.class, () -> admin.majorCompact(name));
  }

  @Test
  public void flushAndCompactOneRegion() throws Exception {
    Table table = SERVER.create(1, "m");
    writeToFileAndMemory(table);
    table.delete(new ArrayList<>(List.of(new Delete(bytes("a"), 5).addFamily(bytes("f")),
        new Delete(bytes("z"), 5).addFamily(bytes("f")))));
    byte[] first = admin.getRegions(table.getName()).get(0).getRegionName();
    admin.flushRegion(first);
    admin.compactRegion(first);
    admin.majorCompactRegion(first);

    List<String> expected = List.of("b/g:q@1=memory", "z/f:@5 DeleteFamily", "z/f:q@1=file");
    Await.until("the first region alone has lost its marker",
        () -> expected.equals(render(scan(table, new Scan().setRaw(true)))));
  }

  private void writeToFileAndMemory(Table table) throws IOException {
    table.put(List.of(put("a", "f:q", 1, "file"), put("z", "f:q", 1, "file")));
    admin.flush(table.getName());
    table.put(put("b", "g:q", 1, "memory"));
  }
}
