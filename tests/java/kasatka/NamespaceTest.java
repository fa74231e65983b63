package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.values;
import static kasatka.support.Errors.assertNames;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.constraint.ConstraintException;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Namespaces, and the tables in them. */
public class NamespaceTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private final String space = SERVER.newName().getNameAsString();
  private Admin admin;

  @Before
  public void createNamespace() throws IOException {
    admin = SERVER.admin();
    admin.createNamespace(NamespaceDescriptor.create(space).addConfiguration("team", "storage").build());
  }

  @Test
  public void isListedDescribedChangedAndDeleted() throws IOException {
    assertTrue(List.of(admin.listNamespaces()).containsAll(List.of("default", "hbase", space)));
    assertEquals(List.of(admin.listNamespaces()),
        Stream.of(admin.listNamespaceDescriptors()).map(NamespaceDescriptor::getName).toList());
    assertEquals(Map.of("team", "storage"), admin.getNamespaceDescriptor(space).getConfiguration());
    assertThrows(NamespaceExistException.class, () -> admin.createNamespace(NamespaceDescriptor.create(space).build()));

    admin.modifyNamespace(NamespaceDescriptor.create(space).addConfiguration("site", "north").build());
    assertEquals(Map.of("site", "north"), admin.getNamespaceDescriptor(space).getConfiguration());
    admin.deleteNamespace(space);
    assertFalse(List.of(admin.listNamespaces()).contains(space));
  }

  @Test
  public void keepsItsTablesApartFromTheirNamesakes() throws IOException {
    Table outside = SERVER.create(1);
    TableName name = SERVER.own(space + ":" + outside.getName());
    Table inside = SERVER.create(Schemas.twoFamilies(name, 1), "m");
    inside.put(put("r", "f:q", "inside"));
    outside.put(put("r", "f:q", "outside"));
    assertEquals(List.of("inside"), values(inside.get(get("r"))));
    assertEquals(List.of(name), List.of(admin.listTableNamesByNamespace(space)));
    assertEquals(List.of(inside.getDescriptor()), admin.listTableDescriptorsByNamespace(bytes(space)));
    assertTrue(List.of(admin.listTableNamesByNamespace("hbase")).contains(TableName.META_TABLE_NAME));

    assertNames(space, assertThrows(ConstraintException.class, () -> admin.deleteNamespace(space)));
    SERVER.drop(name);
    admin.deleteNamespace(space);
    assertEquals(List.of("outside"), values(outside.get(get("r"))));
  }

  @Test
  public void everyStepOnAMissingOneSaysSo() throws IOException {
    admin.deleteNamespace(space);
    assertThrows(NamespaceNotFoundException.class, () -> admin.getNamespaceDescriptor(space));
    assertThrows(NamespaceNotFoundException.class, () -> admin.deleteNamespace(space));
    assertThrows(NamespaceNotFoundException.class,
        () -> admin.modifyNamespace(NamespaceDescriptor.create(space).build()));
    assertThrows(NamespaceNotFoundException.class, () -> admin.listTableNamesByNamespace(space));
  }

  @Test
  public void reservedOnesStay() {
    for (String reserved : List.of("default", "hbase")) {
      assertThrows(ConstraintException.class, () -> admin.deleteNamespace(reserved));
      assertThrows(NamespaceExistException.class,
          () -> admin.createNamespace(NamespaceDescriptor.create(reserved).build()));
    }
  }

  @Test
  public void survivesACrash() throws Exception {
    assumeFalse(Server.isHBase());
    TableName name = TableName.valueOf(space, "t");
    SERVER.create(Schemas.twoFamilies(name, 1)).put(put("r", "f:q", "v"));
    SERVER.crashAndRestart();
    assertEquals(Map.of("team", "storage"), SERVER.admin().getNamespaceDescriptor(space).getConfiguration());
    assertEquals(List.of("v"), values(SERVER.connection().getTable(name).get(get("r"))));
  }
}
