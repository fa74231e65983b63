package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.rows;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static kasatka.support.Cells.values;
import static kasatka.support.Errors.assertNames;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Rpc;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.exceptions.UnknownProtocolException;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ClientService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.GetRequest;
import org.apache.hadoop.hbase.util.RegionSplitter;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Calls that other stand-ins for HBase answer wrongly, and what well-known programs lean on. */
public class ClientCasesTest {
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  @SuppressWarnings("deprecation") // The old setters are the point.
  public void oldSettersWithStartEqualToStopFindThatRow() throws IOException {
    Table table = SERVER.create(1);
    table.put(List.of(put("j", "f:q", "v"), put("k", "f:q", "v"), put("k\\x00", "f:q", "v")));
    assertEquals(List.of("k"), rows(scan(table, new Scan().setStartRow(bytes("k")).setStopRow(bytes("k")))));
  }

  @Test
  public void absentCellEqualsZeroBytes() throws IOException {
    Table table = SERVER.create(1);
    CheckAndMutate.Builder ifEmpty = CheckAndMutate.newBuilder(bytes("r")).ifEquals(F, Q, new byte[0]);
    assertTrue(table.checkAndMutate(ifEmpty.build(put("r", "f:q", 1, ""))).isSuccess());
    assertTrue(table.checkAndMutate(ifEmpty.build(put("r", "f:q", 2, "v"))).isSuccess());
    assertFalse(table.checkAndMutate(ifEmpty.build(put("r", "f:q", 3, "w"))).isSuccess());
    assertEquals(List.of("r/f:q@2=v"), render(table.get(get("r"))));
  }

  @Test
  public void argumentOfACheckIsTheLeftOperand() throws IOException {
    Table table = SERVER.create(1);
    table.put(put("r", "f:q", "5"));
    for (String argument : List.of("3", "5", "7")) {
      table.checkAndMutate(CheckAndMutate.newBuilder(bytes("r")).ifMatches(F, Q, CompareOperator.LESS, bytes(argument))
          .build(put("r", "g:" + argument, argument)));
    }
    assertEquals(List.of("3"), values(table.get(get("r").addFamily(bytes("g")))));
  }

  @Test
  public void incrementOfTextGivesTheWidth() throws IOException {
    Table table = SERVER.create(1);
    table.put(put("r", "f:q", "7"));
    assertNames("1 bytes wide", assertThrows(DoNotRetryIOException.class,
        () -> table.incrementColumnValue(bytes("r"), F, Q, 1)));
    assertEquals(List.of("7"), values(table.get(get("r"))));
  }

  @Test
  public void familyTtlEndsACellWhereverItIs() throws Exception {
    Table table = SERVER.create(schema(SERVER.newName(), family("f").setTimeToLive(1), family("g")));
    table.put(put("in a file", "f:q", "v").addColumn(bytes("g"), Q, bytes("stays")));
    SERVER.admin().flush(table.getName());
    table.put(put("in memory", "f:q", "v"));
    Await.until("both cells expire", () -> scan(table, new Scan().addFamily(F)).isEmpty());
    assertEquals(List.of("stays"), values(table.get(get("in a file"))));

    SERVER.admin().flush(table.getName());
    Await.majorCompaction(SERVER.admin(), table.getName());
    assertEquals(List.of(), scan(table, new Scan().addFamily(F).setRaw(true)));
  }

  @Test
  public void asynchbaseDetectsHBase2ByARefusalOfClosestRowBefore() throws IOException {
    GetRequest.Builder request = RequestConverter
        .buildGetRequest(RegionInfoBuilder.FIRST_META_REGIONINFO.getRegionName(), get("t,,:")).toBuilder();
    request.getGetBuilder().setClosestRowBefore(true);
    Rpc meta = new Rpc(SERVER, TableName.META_TABLE_NAME);
    assertThrows(UnknownProtocolException.class,
        () -> meta.call(ClientService.BlockingInterface::get, request.build()));
  }

  @Test
  public void janusGraphPagesThroughASliceOfColumns() throws IOException {
    Table table = SERVER.create(1);
    table.put(Stream.of("a", "b", "c", "d", "e", "f").map(name -> put("vertex", "f:" + name, name)).toList());
    assertEquals(List.of("b", "c"), slice(table, "b", "f", 2));
    assertEquals(List.of("d", "e"), slice(table, "c\\x00", "f", 3));
    assertEquals(6, table.get(get("vertex").setFilter(new FilterList())).size());
  }

  @Test
  public void janusGraphReplacesAColumnAtomicallyInOneBatch() throws Exception {
    Table table = SERVER.create(1);
    table.put(put("vertex", "f:0", 1, "edge"));
    AtomicBoolean writing = new AtomicBoolean(true);
    try (Workers reader = new Workers()) {
      reader.start(() -> {
        while (writing.get()) {
          assertEquals(List.of("edge"), values(table.get(get("vertex"))));
        }
      });
      for (int i = 1; i <= 300; i++) {
        table.batch(List.of(new Delete(bytes("vertex")).addColumns(F, bytes("" + (i - 1)), 2L * i),
            put("vertex", "f:" + i, 2L * i + 1, "edge")), new Object[2]);
      }
      writing.set(false);
      reader.join();
    }
    assertEquals(List.of("vertex/f:300@601=edge"), render(table.get(get("vertex"))));
  }

  @Test
  public void janusGraphAddsCompressedFamiliesToADisabledTable() throws IOException {
    Table table = SERVER.create(1);
    Admin admin = SERVER.admin();
    admin.disableTable(table.getName());
    admin.addColumnFamily(table.getName(), family("e").setCompressionType(Compression.Algorithm.GZ).build());
    assertTrue(admin.isTableDisabled(table.getName()));
    admin.enableTable(table.getName());

    table.put(put("vertex", "e:q", "edge").setTTL(3_600_000));
    admin.flush(table.getName());
    assertEquals(List.of("edge"), values(table.get(get("vertex"))));
    assertEquals(Compression.Algorithm.GZ, table.getDescriptor().getColumnFamily(bytes("e")).getCompressionType());
  }

  @Test
  public void openTsdbMatchesTagsInBinaryKeys() throws IOException {
    Table table = SERVER.create(schema(SERVER.newName(), family("t").setDataBlockEncoding(DataBlockEncoding.DIFF)));
    List<String> keys = List.of("\\x00\\x01\\x00\\x0A\\x00\\xE9", "\\x00\\x01\\x00\\xE9", "\\x00\\x01\\x00\\xEA");
    table.put(keys.stream().map(key -> put(key, "t:q", "v")).toList());
    SERVER.admin().flush(table.getName());
    RegexStringComparator tags = new RegexStringComparator("(?s)^.{2}(?:.{2})*\\Q\0\351\\E(?:.{2})*$");
    tags.setCharset(StandardCharsets.ISO_8859_1);
    assertEquals(keys.subList(0, 2),
        rows(scan(table, new Scan().setFilter(new RowFilter(CompareOperator.EQUAL, tags)))));
  }

  @Test
  public void pinpointSpreadsATableOverManyRegions() throws IOException {
    TableName name = SERVER.newName();
    SERVER.admin().createTable(
        schema(name, family("S").setTimeToLive(5_184_000).setDataBlockEncoding(DataBlockEncoding.PREFIX)),
        new RegionSplitter.UniformSplit().split(32));
    Table table = SERVER.connection().getTable(name);
    List<String> keys = IntStream.range(0, 256).mapToObj(salt -> text(new byte[] {(byte) salt, 'k'})).toList();
    table.put(keys.stream().map(key -> put(key, "S:q", "v")).toList());
    assertEquals(32, SERVER.admin().getRegions(name).size());
    assertEquals(keys, rows(scan(table, new Scan())));
  }

  @Test
  public void sparkSeesAMegabyteInARegionThatHoldsAnything() throws IOException {
    Table table = SERVER.create(1, "m");
    table.put(put("a", "f:q", "v"));
    if (!Server.isHBase()) {
      assertEquals(List.of(1.0, 0.0), storeMegabytes(table));
    }
    SERVER.admin().flush(table.getName());
    assertEquals(List.of(1.0, 0.0), storeMegabytes(table));
  }

  @Test
  public void nifiReadsTheClusterStatusAtStart() throws IOException {
    Table table = SERVER.create(1);
    ClusterMetrics cluster = SERVER.admin().getClusterMetrics();
    assertEquals(SERVER.connection().getClusterId(), cluster.getClusterId());
    assertTrue(cluster.getHBaseVersion(), cluster.getHBaseVersion().startsWith("2.6."));
    assertEquals(SERVER.admin().getMaster(), cluster.getMasterName());
    assertEquals(Set.of(SERVER.locate(table.getName()).getServerName()), cluster.getLiveServerMetrics().keySet());
    assertEquals(List.of(), cluster.getDeadServerNames());
    assertTrue(cluster.getRegionCount() > 0);
  }

  @Test
  public void flinkResumesAfterTheLastRowThatItSaw() throws IOException {
    Table table = SERVER.create(1, "b", "c");
    List<String> keys = List.of("a", "a\\x00", "b", "b\\xFF", "c");
    table.put(keys.stream().map(key -> put(key, "f:q", "v")).toList());
    for (int i = 0; i < keys.size(); i++) {
      assertEquals(keys.subList(i + 1, keys.size()),
          rows(scan(table, new Scan().withStartRow(bytes(keys.get(i)), false))));
    }
  }

  private static List<String> slice(Table table, String from, String to, int limit) throws IOException {
    return values(table.get(get("vertex").addFamily(F).setFilter(new FilterList(
        new ColumnRangeFilter(bytes(from), true, bytes(to), false), new ColumnPaginationFilter(limit, bytes(from))))));
  }

  private static List<Double> storeMegabytes(Table table) throws IOException {
    return SERVER.admin().getRegionMetrics(SERVER.locate(table.getName()).getServerName(), table.getName()).stream()
        .sorted(Comparator.comparing(RegionMetrics::getNameAsString))
        .map(region -> region.getStoreFileSize().get(Size.Unit.MEGABYTE))
        .toList();
  }
}
