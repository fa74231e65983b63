package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.values;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Rpc;
import kasatka.support.Server;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ClientService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MultiRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MultiResponse;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Each action of a batch succeeds or fails by itself, and each fails whole. */
public class BatchOutcomeTest {
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void everyKindOfActionHasItsOwnOutcome() throws Exception {
    Table table = SERVER.create(1, "e");
    table.put(List.of(put("b", "f:q", 1, "text"), put("d", "f:q", 1, "old"), put("h", "f:q", 1, "old")));
    List<Row> actions = List.of(
        put("a", "f:q", 1, "new"),
        new Increment(bytes("b")).addColumn(F, bytes("p"), 1).addColumn(F, Q, 1),
        new Append(bytes("c")).addColumn(F, Q, bytes("appended")),
        ifAbsent("d").build(put("d", "f:q", 2, "refused")),
        ifAbsent("e").build(new Append(bytes("e")).addColumn(F, Q, bytes("checked"))),
        ifAbsent("f").build(put("f", "absent:q", "refused")),
        RowMutations.of(List.of(put("g", "f:q", "refused"), put("g", "absent:q", "refused"))),
        get("h"),
        new Append(bytes("i")).addColumn(bytes("absent"), Q, bytes("refused")),
        RowMutations.of(List.of(put("j", "g:q", "atomic"), new Append(bytes("j")).addColumn(F, Q, bytes("too")))));
    Object[] outcomes = new Object[actions.size()];
    RetriesExhaustedWithDetailsException failures =
        assertThrows(RetriesExhaustedWithDetailsException.class, () -> table.batch(actions, outcomes));

    assertEquals(List.of("[]", "DoNotRetryIOException", "[appended]", "not applied", "applied [checked]",
        "NoSuchColumnFamilyException", "NoSuchColumnFamilyException", "[old]", "NoSuchColumnFamilyException", "[too]"),
        Stream.of(outcomes).map(BatchOutcomeTest::describe).toList());
    assertEquals(4, failures.getNumExceptions());
    assertEquals(List.of("new", "text", "appended", "old", "checked", "old", "too", "atomic"),
        scan(table, new Scan()).stream().flatMap(row -> values(row).stream()).toList());
  }

  @Test
  public void readOnlyTableFailsTheWritesAndAnswersTheGets() throws Exception {
    Table table = SERVER.create(1);
    table.put(put("r", "f:q", "old"));
    SERVER.admin().modifyTable(TableDescriptorBuilder.newBuilder(table.getDescriptor()).setReadOnly(true).build());
    Object[] outcomes = new Object[3];
    assertThrows(RetriesExhaustedWithDetailsException.class, () -> table.batch(
        List.of(put("s", "f:q", "refused"), get("r"), new Increment(bytes("t")).addColumn(F, Q, 1)), outcomes));
    assertEquals(List.of("DoNotRetryIOException", "[old]", "DoNotRetryIOException"),
        Stream.of(outcomes).map(BatchOutcomeTest::describe).toList());
  }

  /** Clients before 2.4 send the condition in this way, and fail on a reply that has a result. */
  @Test
  @SuppressWarnings("deprecation")
  public void conditionOfTheWholeRequestIsAnsweredWithNoResult() throws Exception {
    Table table = SERVER.create(1);
    Rpc rpc = new Rpc(SERVER, table.getName());
    MultiRequest.Builder request = RequestConverter.buildMultiRequest(rpc.regionName(), bytes("r"), F, Q,
        CompareOperator.EQUAL, null, null, null, RowMutations.of(List.of(put("r", "f:q", "new"))), 0, 0, false)
        .toBuilder();
    request.setCondition(request.getRegionAction(0).getCondition()).getRegionActionBuilder(0).clearCondition();
    for (boolean applied : List.of(true, false)) {
      MultiResponse reply = rpc.call(ClientService.BlockingInterface::multi, request.build());
      assertEquals(applied, reply.getProcessed());
      assertFalse(reply.getRegionActionResult(0).getResultOrException(0).hasResult());
    }
    assertEquals(List.of("new"), values(table.get(get("r"))));
  }

  private static CheckAndMutate.Builder ifAbsent(String row) {
    return CheckAndMutate.newBuilder(bytes(row)).ifNotExists(F, Q);
  }

  private static String describe(Object outcome) {
    if (outcome instanceof CheckAndMutateResult) {
      CheckAndMutateResult checked = (CheckAndMutateResult) outcome;
      return checked.isSuccess() ? "applied " + describe(checked.getResult()) : "not applied";
    }
    return outcome instanceof Result ? values((Result) outcome).toString() : outcome.getClass().getSimpleName();
  }
}
