package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Schemas.family;
import static kasatka.support.Schemas.schema;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import kasatka.support.Schemas;
import kasatka.support.Server;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Cases in which the differential test found Kasatka at fault. */
public class DifferentialFindsTest {
  private static final byte[] ROW = bytes("r");
  private static final byte[] F = bytes("f");
  private static final byte[] Q = bytes("q");

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  @Test
  public void loneRowMutationsHaveAnOutcome() throws IOException {
    Table table = SERVER.create(1);
    assertTrue(table.mutateRow(RowMutations.of(List.of(put("r", "f:q", 2, "v"), new Delete(ROW, 1)))).getExists());
    assertEquals(List.of("r/f:q@2=v"), render(table.get(get("r"))));
  }

  @Test
  public void sizeLimitLosesNoCellThatIsNotYetCached() throws Exception {
    assumeFalse(Server.isHBase());
    Table table = SERVER.create(Schemas.unchecked(schema(SERVER.newName(), family("f"), family("g").setBlocksize(1))));
    table.put(List.of(put("a", "g:q", 1, "v"), put("b", "g:q", 1, "v")));
    SERVER.admin().flush(table.getName());
    table.put(put("a", "f:q", 1, "v"));
    try (ResultScanner scanner = table.getScanner(new Scan().setMaxResultSize(1).setAllowPartialResults(true))) {
      assertEquals(List.of("a/f:q@1=v"), render(scanner.next()));
      evictFromThePageCache(SERVER.process().storeFiles(table.getName(), "g").get(0));
      assertEquals(List.of("a/g:q@1=v", "b/g:q@1=v"), render(List.of(scanner.next(3))));
    }
  }

  @Test
  public void flushKeepsAMarkerBehindAPutThatAFamilyVersionMarkerHides() throws IOException {
    Table table = SERVER.create(1);
    table.put(put("r", "f:q", 2, "v"));
    table.delete(new Delete(ROW).addColumns(F, Q, 1).addColumns(F, Q, 2).addFamilyVersion(F, 2));
    SERVER.admin().flush(table.getName());
    assertEquals(List.of("r/f:@2 DeleteFamilyVersion", "r/f:q@2 DeleteColumn", "r/f:q@1 DeleteColumn"),
        render(scan(table, new Scan().setRaw(true))));
  }

  private static void evictFromThePageCache(Path file) throws Exception {
    assertEquals(0, new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0").start().waitFor());
  }
}
