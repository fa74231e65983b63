package kasatka;

import static kasatka.support.Cells.bytes;
import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Await;
import kasatka.support.Cells;
import kasatka.support.Server;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** The four delete markers, followed from memory through a flush and a major compaction. */
public class DeleteTest {
  private static final byte[] ROW = bytes("r");
  private static final byte[] F = bytes("f");
  private static final byte[] A = bytes("a");
  private static final List<String> FLUSHED_PUTS =
      List.of("r/f:a@3=v", "r/f:a@2=v", "r/f:a@1=v", "r/f:b@2=v", "r/g:a@2=v", "s/f:a@2=v");

  @ClassRule
  public static final Server SERVER = Server.either();

  @Rule
  public final TestRule watchdog = SERVER.watchdog();

  private Table table;

  @Before
  public void writeAndFlushPuts() throws IOException {
    table = SERVER.create(5);
    table.put(List.of(put("r", "f:a", 3, "v"), put("r", "f:a", 2, "v"), put("r", "f:a", 1, "v"),
        put("r", "f:b", 2, "v"), put("r", "g:a", 2, "v"), put("s", "f:a", 2, "v")));
    SERVER.admin().flush(table.getName());
  }

  @Test
  public void versionMarkerHidesOneCell() throws Exception {
    table.delete(new Delete(ROW).addColumn(F, A, 2));
    assertLifeOfMarkers(List.of("r/f:a@2 Delete"), "r/f:a@2=v");
  }

  @Test
  public void versionMarkerWithoutTimestampTakesTheNewestCell() throws Exception {
    table.delete(new Delete(ROW).addColumn(F, A));
    assertLifeOfMarkers(List.of("r/f:a@3 Delete"), "r/f:a@3=v");
  }

  @Test
  public void columnMarkerHidesVersionsUpToItsTime() throws Exception {
    table.delete(new Delete(ROW).addColumns(F, A, 2));
    assertLifeOfMarkers(List.of("r/f:a@2 DeleteColumn"), "r/f:a@2=v", "r/f:a@1=v");
  }

  @Test
  public void familyVersionMarkerHidesOneTimestampOfEveryColumn() throws Exception {
    table.delete(new Delete(ROW).addFamilyVersion(F, 2));
    assertLifeOfMarkers(List.of("r/f:@2 DeleteFamilyVersion"), "r/f:a@2=v", "r/f:b@2=v");
  }

  @Test
  public void familyMarkerHidesEveryColumnUpToItsTime() throws Exception {
    table.delete(new Delete(ROW).addFamily(F, 2));
    assertLifeOfMarkers(List.of("r/f:@2 DeleteFamily"), "r/f:a@2=v", "r/f:a@1=v", "r/f:b@2=v");
  }

  @Test
  public void rowDeleteMarksEveryFamily() throws Exception {
    table.delete(new Delete(ROW, 2));
    assertLifeOfMarkers(List.of("r/f:@2 DeleteFamily", "r/g:@2 DeleteFamily"),
        "r/f:a@2=v", "r/f:a@1=v", "r/f:b@2=v", "r/g:a@2=v");
  }

  @Test
  public void markerHidesALaterPutWithAnOlderTimestampUntilCompactedAway() throws Exception {
    table.delete(new Delete(ROW).addColumns(F, bytes("late"), 7));
    table.put(put("r", "f:late", 6, "hidden"));
    assertVisible(FLUSHED_PUTS);
    SERVER.admin().flush(table.getName());
    assertVisible(FLUSHED_PUTS);

    compactUntilOnly(FLUSHED_PUTS);
    table.put(put("r", "f:late", 6, "visible"));
    assertEquals(List.of("visible"), Cells.values(table.get(get("r").addColumn(F, bytes("late")))));
  }

  @Test
  public void rawScanSortsMarkersBeforeThePutsOfTheirTime() throws IOException {
    table.delete(new Delete(ROW).addFamily(F, 1).addColumn(F, A, 2).addColumns(F, A, 2).addFamilyVersion(F, 3));
    assertEquals(
        List.of("r/f:@3 DeleteFamilyVersion", "r/f:@1 DeleteFamily", "r/f:a@3=v", "r/f:a@2 DeleteColumn",
            "r/f:a@2 Delete", "r/f:a@2=v", "r/f:a@1=v", "r/f:b@2=v", "r/g:a@2=v", "s/f:a@2=v"),
        storedCells());
  }

  private void assertLifeOfMarkers(List<String> markers, String... hidden) throws Exception {
    List<String> visible = new ArrayList<>(FLUSHED_PUTS);
    visible.removeAll(List.of(hidden));
    List<String> stored = sorted(Stream.concat(FLUSHED_PUTS.stream(), markers.stream()));

    assertVisible(visible);
    assertEquals(stored, sorted(storedCells().stream()));

    SERVER.admin().flush(table.getName());
    assertVisible(visible);
    assertEquals(stored, sorted(storedCells().stream()));

    compactUntilOnly(visible);
    assertVisible(visible);
  }

  /** Reads in the three ways that take different paths to a marker: by scan, by row and by column. */
  private void assertVisible(List<String> cells) throws IOException {
    assertEquals(cells, render(scan(table, new Scan().readAllVersions())));
    assertEquals(startingWith("r/", cells), render(table.get(get("r").readAllVersions())));
    assertEquals(startingWith("r/f:a@", cells), render(table.get(get("r").addColumn(F, A).readAllVersions())));
  }

  private void compactUntilOnly(List<String> cells) throws Exception {
    SERVER.admin().majorCompact(table.getName());
    Await.until("markers and what they hide are gone", () -> cells.equals(storedCells()));
  }

  private List<String> storedCells() throws IOException {
    return render(scan(table, new Scan().setRaw(true).readAllVersions()));
  }

  private static List<String> startingWith(String prefix, List<String> cells) {
    return cells.stream().filter(cell -> cell.startsWith(prefix)).toList();
  }

  private static List<String> sorted(Stream<String> cells) {
    return cells.sorted().toList();
  }
}
