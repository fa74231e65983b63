package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Gets and puts, alone and in batches. Each test has rows of its own. */
public class GetPutTest {
  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private static Table table;

  @BeforeClass
  public static void createTable() throws IOException {
    table = SERVER.create(1, "m");
  }

  @Test
  public void missingRowIsEmpty() throws IOException {
    table.put(put("missing-neighbour", "f:q", "v"));
    assertTrue(table.get(get("missing")).isEmpty());
    assertFalse(table.exists(get("missing")));
    assertTrue(table.exists(get("missing-neighbour")));
  }

  @Test
  public void cellsComeSortedByUnsignedBytes() throws IOException {
    for (String column : List.of("g:a", "f:\\xFF", "f:b", "f:", "f:\\x00", "f:ba", "f:\\x80")) {
      table.put(put("sorted", column, 1, "v"));
    }
    Stream<String> columns = Stream.of("f:", "f:\\x00", "f:b", "f:ba", "f:\\x80", "f:\\xFF", "g:a");
    assertEquals(columns.map(column -> "sorted/" + column + "@1=v").toList(), render(table.get(get("sorted"))));
  }

  @Test
  public void getSelectsFamiliesAndColumns() throws IOException {
    table.put(List.of(put("pick", "f:a", 1, "1"), put("pick", "f:b", 1, "2"), put("pick", "f:c", 1, "3"),
        put("pick", "g:a", 1, "4")));
    assertEquals(List.of("4"), Cells.values(table.get(get("pick").addFamily(bytes("g")))));
    Get columns = get("pick").addColumn(bytes("f"), bytes("c")).addColumn(bytes("f"), bytes("a"))
        .addColumn(bytes("f"), bytes("absent")).addFamily(bytes("g"));
    assertEquals(List.of("1", "3", "4"), Cells.values(table.get(columns)));
    assertFalse(table.exists(get("pick").addColumn(bytes("g"), bytes("b"))));
  }

  @Test
  public void nullQualifierAndEmptyValue() throws IOException {
    table.put(new Put(bytes("empty")).addColumn(bytes("f"), null, 1, new byte[0]));
    assertEquals(List.of("empty/f:@1="), render(table.get(get("empty").addColumn(bytes("f"), null))));
  }

  @Test
  public void serverStampsAPutOnceWithTheTime() throws IOException {
    long before = System.currentTimeMillis();
    table.put(put("stamp", "f:q", "v").addColumn(bytes("g"), bytes("q"), bytes("v")));
    Cell[] cells = table.get(get("stamp")).rawCells();
    assertEquals(cells[0].getTimestamp(), cells[1].getTimestamp());
    assertTrue(before <= cells[0].getTimestamp() && cells[0].getTimestamp() <= System.currentTimeMillis());
  }

  @Test
  public void everyDurabilityIsReadable() throws IOException {
    for (Durability durability : Durability.values()) {
      table.put(put("durability", "f:q", durability.name()).setDurability(durability));
      assertEquals(List.of(durability.name()), Cells.values(table.get(get("durability"))));
    }
  }

  @Test
  public void largeKeysAndValuesSurviveAFlush() throws IOException {
    Random random = new Random(1);
    byte[] row = new byte[20_000];
    byte[] qualifier = new byte[70_000];
    byte[] value = new byte[5 << 20];
    Stream.of(row, qualifier, value).forEach(random::nextBytes);
    table.put(new Put(row).addColumn(bytes("f"), qualifier, value));
    assertArrayEquals(value, table.get(new Get(row)).getValue(bytes("f"), qualifier));
    SERVER.admin().flush(table.getName());
    assertArrayEquals(value, table.get(new Get(row)).getValue(bytes("f"), qualifier));
  }

  @Test
  public void batchAnswersEachActionInItsPlace() throws Exception {
    table.put(List.of(put("batch-old", "f:q", 1, "left"), put("z-batch-old", "f:q", 1, "right"),
        put("batch-doomed", "f:q", 1, "v")));
    List<Row> actions = List.of(get("z-batch-old"), put("batch-new", "f:q", 2, "new"), get("batch-absent"),
        new Delete(bytes("batch-doomed")), put("z-batch-new", "g:q", 2, "new"), get("batch-old"));
    Result[] results = new Result[actions.size()];
    table.batch(actions, results);

    List<String> none = List.of();
    assertEquals(List.of(List.of("right"), none, none, none, none, List.of("left")),
        Stream.of(results).map(Cells::values).toList());
    assertArrayEquals(new boolean[] {true, false, true},
        table.exists(List.of(get("batch-new"), get("batch-doomed"), get("z-batch-new"))));
  }

  @Test
  public void bufferedPutsAllArrive() throws IOException {
    List<String> rows = IntStream.range(0, 3000).mapToObj(i -> (i % 2 == 0 ? "buffered-" : "z-buffered-") + i).toList();
    try (BufferedMutator mutator = SERVER.connection().getBufferedMutator(table.getName())) {
      mutator.mutate(rows.stream().map(row -> put(row, "f:q", 1, row)).toList());
    }
    assertEquals(rows.stream().map(row -> row + "/f:q@1=" + row).toList(),
        render(List.of(table.get(rows.stream().map(Cells::get).toList()))));
  }
}
