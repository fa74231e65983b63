package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Errors.assertRefused;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import kasatka.support.Await;
import kasatka.support.Schemas;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Changes to a table that is in use, and the schemas that are refused as mistakes. */
public class SchemaChangeTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void addedFamilyTakesWritesAndADeletedOneLeavesNothingToItsNamesake() throws Exception {
    Table table = SERVER.create(1, "m");
    TableName name = table.getName();
    table.put(List.of(put("a", "f:q", 1, "stays"), put("a", "g:q", 1, "in a file")));
    SERVER.admin().flush(name);
    table.put(put("z", "g:q", 1, "in memory"));

    SERVER.admin().addColumnFamily(name, family("h").build());
    table.put(put("z", "h:q", 1, "new"));
    SERVER.admin().deleteColumnFamily(name, bytes("g"));
    assertThrows(NoSuchColumnFamilyException.class, () -> table.put(put("a", "g:q", "refused")));
    SERVER.admin().addColumnFamily(name, family("g").build());

    List<String> expected = List.of("a/f:q@1=stays", "z/h:q@1=new");
    assertEquals(expected, SERVER.everyVersion(name));
    if (!Server.isHBase()) {
      SERVER.crashAndRestart();
      assertEquals(expected, SERVER.everyVersion(name));
    }
  }

  @Test
  public void newRetentionAppliesAtOnceAndACompactionMakesItFinal() throws Exception {
    Table table = SERVER.create(3);
    TableName name = table.getName();
    table.put(LongStream.of(1, 2, 3).mapToObj(time -> put("r", "f:q", time, "v")).toList());
    table.put(put("r", "g:q", 1, "v"));
    SERVER.admin().flush(name);

    SERVER.admin().modifyColumnFamily(name, family("f").setMaxVersions(2).build());
    SERVER.admin().modifyColumnFamily(name, family("g").setTimeToLive(60).build());
    assertEquals(List.of("r/f:q@3=v", "r/f:q@2=v"), SERVER.everyVersion(name));
    Await.majorCompaction(SERVER.admin(), name);
    SERVER.admin().modifyTable(Schemas.twoFamilies(name, 3));
    assertEquals(List.of("r/f:q@3=v", "r/f:q@2=v"), SERVER.everyVersion(name));
  }

  @Test
  public void writersLoseNothingWhileTheSchemaChanges() throws Exception {
    Table table = SERVER.create(1, "m");
    AtomicBoolean changing = new AtomicBoolean(true);
    AtomicLong acknowledged = new AtomicLong();
    try (Workers writers = new Workers()) {
      for (int i = 0; i < 3; i++) {
        writers.start(() -> {
          do {
            table.incrementColumnValue(bytes("r"), bytes("f"), bytes("q"), 1);
            acknowledged.incrementAndGet();
          } while (changing.get());
        });
      }
      for (int versions = 2; versions <= 5; versions++) {
        SERVER.admin().modifyTable(Schemas.twoFamilies(table.getName(), versions));
      }
      changing.set(false);
      writers.join();
    }
    assertEquals(acknowledged.get(), Bytes.toLong(table.get(get("r")).value()));
  }

  @Test
  public void likelyMistakesAreRefusedInNewAndInChangedTables() throws IOException {
    TableName existing = SERVER.create(1).getName();
    TableDescriptor before = SERVER.admin().getDescriptor(existing);
    TableName fresh = SERVER.newName();
    mistakes(fresh).forEach((word, schema) -> assertRefused(word, () -> SERVER.admin().createTable(schema)));
    mistakes(existing).forEach((word, schema) -> assertRefused(word, () -> SERVER.admin().modifyTable(schema)));
    assertRefused("block", () -> SERVER.admin().addColumnFamily(existing, family("h").setBlocksize(10).build()));
    assertFalse(SERVER.admin().tableExists(fresh));
    assertEquals(before, SERVER.admin().getDescriptor(existing));
  }

  @Test
  public void tableCanOptOutOfTheChecks() throws IOException {
    Table table = SERVER.create(Schemas.unchecked(mistakes(SERVER.newName()).get("MEMSTORE_FLUSHSIZE")));
    assertEquals(1000, table.getDescriptor().getMemStoreFlushSize());
  }

  /** Each under a word that its refusal must hold. */
  private static Map<String, TableDescriptor> mistakes(TableName name) {
    TableDescriptor sound = schema(name, family("f"));
    return Map.of(
        "MAX_FILESIZE", TableDescriptorBuilder.newBuilder(sound).setMaxFileSize(1 << 20).build(),
        "MEMSTORE_FLUSHSIZE", TableDescriptorBuilder.newBuilder(sound).setMemStoreFlushSize(1000).build(),
        "replica", TableDescriptorBuilder.newBuilder(sound).setRegionReplication(0).build(),
        "family", schema(name),
        "TTL", schema(name, family("f").setTimeToLive(0)),
        "block", schema(name, family("f").setBlocksize(17 << 20)),
        "min", schema(name, family("f").setMinVersions(-1)),
        "versions", schema(name, family("f").setMinVersions(2)),
        "scope", schema(name, family("f").setScope(5)),
        "bloom", schema(name, family("f").setBloomFilterType(BloomType.ROWPREFIX_FIXED_LENGTH)));
  }
}
