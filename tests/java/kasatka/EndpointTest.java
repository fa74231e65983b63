package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Errors.assertNames;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;

import com.google.protobuf.ServiceException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import kasatka.support.Schemas;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.client.coprocessor.BigDecimalColumnInterpreter;
import org.apache.hadoop.hbase.client.coprocessor.DoubleColumnInterpreter;
import org.apache.hadoop.hbase.client.coprocessor.LongColumnInterpreter;
import org.apache.hadoop.hbase.coprocessor.AggregateImplementation;
import org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.MutationType;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MultiRowMutationService;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MutateRowsRequest;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The two coprocessors that are built in. */
public class EndpointTest {
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");
  private static final LongColumnInterpreter LONGS = new LongColumnInterpreter();

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void multiRowMutationIsAtomicOnATableThatDoesNotAskForIt() throws Exception {
    Table table = SERVER.create(1);
    table.put(put("a", "f:q", 1, "token"));
    AtomicBoolean writing = new AtomicBoolean(true);
    try (Workers reader = new Workers()) {
      reader.start(() -> {
        while (writing.get()) {
          assertEquals(1, scan(table, new Scan()).size());
        }
      });
      for (int i = 1; i <= 200; i++) {
        String from = i % 2 == 1 ? "a" : "z";
        String to = i % 2 == 1 ? "z" : "a";
        mutateRows(table, new Delete(bytes(from), i), put(to, "f:q", i + 1, "token"));
      }
      writing.set(false);
      reader.join();
    }
    assertEquals(List.of("a/f:q@201=token"), render(scan(table, new Scan())));
  }

  @Test
  public void multiRowMutationFailsWhole() throws Exception {
    Table table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setCoprocessor(MultiRowMutationEndpoint.class.getName()).build(), "m");
    assertNames("zebra", assertThrows(DoNotRetryIOException.class,
        () -> mutateRows(table, put("a", "f:q", "v"), put("zebra", "f:q", "v"))));
    assertThrows(NoSuchColumnFamilyException.class,
        () -> mutateRows(table, put("a", "f:q", "v"), put("b", "absent:q", "v")));
    assertEquals(List.of(), scan(table, new Scan()));
  }

  @Test
  public void aggregatesOfLongsAcrossRegions() throws Throwable {
    Table table = aggregable(LongStream.of(4, -2, 9, 1, 3).mapToObj(Bytes::toBytes));
    try (AggregationClient client = new AggregationClient(SERVER.configuration())) {
      assertEquals(5, client.rowCount(table, LONGS, column()));
      assertEquals(15, (long) client.sum(table, LONGS, column()));
      assertEquals(-2, (long) client.min(table, LONGS, column()));
      assertEquals(9, (long) client.max(table, LONGS, column()));
      assertEquals(3.0, client.avg(table, LONGS, column()), 0);
      assertEquals(Math.sqrt(111 / 5.0 - 9), client.std(table, LONGS, column()), 1e-9);
      // The client's median is the value before the one at which the running sum passes half of the total.
      // HBase's endpoint fails to take it of an empty region.
      assertEquals(-2, (long) client.median(table, LONGS, column().withStartRow(bytes("r"))));
    }
  }

  @Test
  public void aggregatesObeyTheScan() throws Throwable {
    Table table = aggregable(LongStream.of(4, -2, 9, 1, 3).mapToObj(Bytes::toBytes));
    table.put(List.of(put("r9", "f:q", "not a long"), put("s", "g:q", "another family")));
    Filter positive = new ValueFilter(CompareOperator.LESS, new BinaryComparator(bytes("\\x01")));
    try (AggregationClient client = new AggregationClient(SERVER.configuration())) {
      assertEquals(7, client.rowCount(table, LONGS, new Scan()));
      assertEquals(6, client.rowCount(table, LONGS, new Scan().addFamily(F)));
      assertEquals(15, (long) client.sum(table, LONGS, column()));
      assertEquals(8, (long) client.sum(table, LONGS, column().withStartRow(bytes("r1")).withStopRow(bytes("r4"))));
      assertEquals(1, (long) client.min(table, LONGS, column().setFilter(positive)));
      assertEquals(4, client.rowCount(table, LONGS, column().setFilter(positive)));
      assertNull(client.max(table, LONGS, column().setTimeRange(0, 1)));
      assertNull(client.sum(table, LONGS, column().withStartRow(bytes("x"))));
      assertNames("absent",
          assertThrows(IOException.class, () -> client.sum(table, LONGS, new Scan().addFamily(bytes("absent")))));
    }
  }

  @Test
  public void aggregatesOfDoublesAndDecimals() throws Throwable {
    Table doubles = aggregable(Stream.of(0.5, -1.25, 8.0).map(Bytes::toBytes));
    Table decimals = aggregable(Stream.of("0.5", "-1.25", "12345678901234567890.125").map(BigDecimal::new)
        .map(Bytes::toBytes));
    try (AggregationClient client = new AggregationClient(SERVER.configuration())) {
      assertEquals(7.25, client.sum(doubles, new DoubleColumnInterpreter(), column()), 0);
      assertEquals(-1.25, client.min(doubles, new DoubleColumnInterpreter(), column()), 0);
      // This interpreter rounds each value to two places.
      assertEquals(new BigDecimal("12345678901234567889.37"),
          client.sum(decimals, new BigDecimalColumnInterpreter(), column()));
      assertEquals(new BigDecimal("-1.25"), client.min(decimals, new BigDecimalColumnInterpreter(), column()));
    }
  }

  private static Scan column() {
    return new Scan().addColumn(F, Q);
  }

  /** The values go to the rows r0, r1 and so on, in four regions, of which the first stays empty. */
  private static Table aggregable(Stream<byte[]> values) throws IOException {
    Table table = SERVER.create(TableDescriptorBuilder.newBuilder(Schemas.twoFamilies(SERVER.newName(), 1))
        .setCoprocessor(AggregateImplementation.class.getName()).build(), "r", "r2", "r4");
    AtomicInteger row = new AtomicInteger();
    table.put(values.map(value -> new Put(bytes("r" + row.getAndIncrement())).addColumn(F, Q, value)).toList());
    return table;
  }

  @SuppressWarnings("deprecation") // The blocking client has no other way to call an endpoint.
  private static void mutateRows(Table table, Mutation... mutations) throws Exception {
    MutateRowsRequest.Builder request = MutateRowsRequest.newBuilder();
    for (Mutation mutation : mutations) {
      request.addMutationRequest(
          ProtobufUtil.toMutation(mutation instanceof Put ? MutationType.PUT : MutationType.DELETE, mutation));
    }
    try {
      MultiRowMutationService.newBlockingStub(table.coprocessorService(mutations[0].getRow()))
          .mutateRows(null, request.build());
    } catch (ServiceException e) {
      throw ProtobufUtil.getRemoteException(e);
    }
  }
}
