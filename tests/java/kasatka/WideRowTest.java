package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Errors.assertNames;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.Arrays;
import kasatka.support.Server;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** One row that is several times the server's memory. `make soak` runs this with ten million cells. */
public class WideRowTest {
  private static final int CELLS = Integer.getInteger("kasatka.wide.cells", 1_000_000);
  private static final int CELLS_PER_PUT = 10_000;
  private static final int VALUE_BYTES = 100;
  private static final long MAX_GROWTH_BYTES = 64 << 20;
  private static final byte[] ROW = bytes("wide");

  @ClassRule
  public static final Server SERVER = Server.kasatka("--memory=64M");

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void isScannedInBoundedMemoryAndRefusedWhole() throws Exception {
    Table table = load();
    long before = SERVER.process().peakResidentBytes();
    assertScansEveryCell(table, new Scan().setAllowPartialResults(true));
    assertScansEveryCell(table, new Scan().setBatch(1000));
    assertScansEveryCell(table, new Scan().setAllowPartialResults(true).setReversed(true));
    Filter lastColumn = new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(Bytes.toBytes(CELLS - 1)));
    assertEquals(1, table.get(new Get(ROW).setFilter(lastColumn)).size());
    assertTrue(table.exists(new Get(ROW).addColumn(bytes("f"), Bytes.toBytes(CELLS / 2))));
    long growth = SERVER.process().peakResidentBytes() - before;
    System.out.printf("The server grew by %d MB over scans of %,d cells%n", growth >> 20, CELLS);
    assertTrue("the server grew by " + growth + " bytes", growth < MAX_GROWTH_BYTES);

    assertNames("hbase.table.max.rowsize", assertThrows(RowTooBigException.class, () -> table.get(new Get(ROW))));
    assertEquals(10, table.get(new Get(ROW).setMaxResultsPerColumnFamily(10)).size());
  }

  /** Ends with a restart, so that the peak of the server's memory is that of the reads alone. */
  private static Table load() throws Exception {
    TableName name = SERVER.newName();
    Table table = SERVER.create(TableDescriptorBuilder.newBuilder(schema(name, family("f")))
        .setValue("hbase.table.max.rowsize", Long.toString((long) CELLS * VALUE_BYTES))
        .setDurability(Durability.SKIP_WAL)
        .build());
    for (int first = 0; first < CELLS; first += CELLS_PER_PUT) {
      Put put = new Put(ROW);
      for (int i = first; i < Math.min(CELLS, first + CELLS_PER_PUT); i++) {
        put.addColumn(bytes("f"), Bytes.toBytes(i), Arrays.copyOf(Bytes.toBytes(i), VALUE_BYTES));
      }
      table.put(put);
    }
    SERVER.restart();
    return SERVER.connection().getTable(name);
  }

  private static void assertScansEveryCell(Table table, Scan scan) throws IOException {
    int next = 0;
    try (ResultScanner scanner = table.getScanner(scan)) {
      for (Result part : scanner) {
        for (Cell cell : part.rawCells()) {
          assertEquals(next, Bytes.toInt(cell.getQualifierArray(), cell.getQualifierOffset()));
          assertEquals(next++, Bytes.toInt(cell.getValueArray(), cell.getValueOffset()));
        }
      }
    }
    assertEquals(CELLS, next);
  }
}
