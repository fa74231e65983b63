package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import kasatka.support.Server;
import kasatka.support.Workers;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.ConnectionUtils;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.NonceGenerator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.junit.After;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** A client that lost a reply sends the same call again, with the same nonce. */
@RunWith(Parameterized.class)
public class NonceTest {
  /** Adds one unit to the column f:q of row "r", and returns what the server says that it then holds. */
  public interface Call {
    Result send(Table table) throws Exception;
  }

  private static final byte[] ROW = bytes("r");
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");
  private static final long GROUP = new Random().nextLong();
  private static final AtomicLong NONCE = new AtomicLong();

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Parameterized.Parameter(0)
  public String name;

  @Parameterized.Parameter(1)
  public Call call;

  private Table table;
  private NonceGenerator stockGenerator;

  @Parameterized.Parameters(name = "{0}")
  public static Object[][] calls() {
    return new Object[][] {
      {"increment", (Call) table -> table.increment(increment())},
      {"append", (Call) table -> table.append(append())},
      {"checkAndIncrement", (Call) table -> table.checkAndMutate(always().build(increment())).getResult()},
      {"checkAndAppend", (Call) table -> table.checkAndMutate(always().build(append())).getResult()},
      {"rowMutations", (Call) table -> table.mutateRow(incrementAndPut())},
      {"checkAndRowMutations", (Call) table -> table.checkAndMutate(always().build(incrementAndPut())).getResult()},
      {"batch", (Call) NonceTest::appendInABatch},
    };
  }

  @Before
  public void createTableAndTakeOverTheNonces() throws IOException {
    table = SERVER.create(5);
    stockGenerator = use(new NonceGenerator() {
      @Override
      public long getNonceGroup() {
        return GROUP;
      }

      @Override
      public long newNonce() {
        return NONCE.get();
      }
    });
  }

  @After
  public void restoreTheGeneratorThatAllConnectionsShare() {
    use(stockGenerator);
  }

  @Test
  public void retryAppliesOnceAndGetsTheFirstAnswer() throws Exception {
    long first = NONCE.incrementAndGet();
    List<String> firstAnswer = render(call.send(table));
    assertEquals(firstAnswer, render(call.send(table)));
    assertEquals(firstAnswer, current());

    NONCE.incrementAndGet();
    List<String> secondAnswer = render(call.send(table));
    assertNotEquals(firstAnswer, secondAnswer);
    assertEquals(firstAnswer, retry(first));
    assertEquals(secondAnswer, current());
  }

  @Test
  public void retriesThatRaceApplyOnce() throws Exception {
    NONCE.incrementAndGet();
    List<List<String>> answers = Collections.synchronizedList(new ArrayList<>());
    try (Workers clients = new Workers()) {
      for (int i = 0; i < 8; i++) {
        clients.start(() -> answers.add(render(call.send(table))));
      }
      clients.join();
    }
    assertEquals(Collections.nCopies(8, current()), answers);
  }

  @Test
  public void retryAfterACrashAppliesOnce() throws Exception {
    assumeFalse(Server.isHBase());
    long nonce = NONCE.incrementAndGet();
    List<String> answer = render(call.send(table));
    SERVER.crashAndRestart();
    table = SERVER.connection().getTable(table.getName());
    assertEquals(answer, retry(nonce));
    assertEquals(answer, current());
  }

  private List<String> retry(long nonce) throws Exception {
    long latest = NONCE.getAndSet(nonce);
    try {
      return render(call.send(table));
    } finally {
      NONCE.set(latest);
    }
  }

  private List<String> current() throws IOException {
    return render(table.get(get("r").addColumn(F, Q)));
  }

  private static NonceGenerator use(NonceGenerator generator) {
    return ConnectionUtils.injectNonceGeneratorForTesting((ClusterConnection) SERVER.connection(), generator);
  }

  private static Increment increment() {
    return new Increment(ROW).addColumn(F, Q, 1);
  }

  private static Append append() {
    return new Append(ROW).addColumn(F, Q, bytes("x"));
  }

  private static RowMutations incrementAndPut() throws IOException {
    return RowMutations.of(List.of(increment(), put("r", "g:q", "v")));
  }

  private static CheckAndMutate.Builder always() {
    return CheckAndMutate.newBuilder(ROW).ifNotExists(F, bytes("never written"));
  }

  private static Result appendInABatch(Table table) throws Exception {
    Object[] outcomes = new Object[2];
    table.batch(List.of(put("other", "f:q", "v"), append()), outcomes);
    return (Result) outcomes[1];
  }
}
