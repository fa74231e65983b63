package kasatka.support;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Cells as text: a column is "f:q", a cell is "row/f:q@5=value", and any byte can be written as \xNN. */
public final class Cells {
  private Cells() {}

  public static byte[] bytes(String text) {
    return Bytes.toBytesBinary(text);
  }

  public static String text(byte[] bytes) {
    return Bytes.toStringBinary(bytes);
  }

  public static Get get(String row) {
    return new Get(bytes(row));
  }

  public static Put put(String row, String column, long timestamp, String value) {
    String[] parts = column.split(":", 2);
    return new Put(bytes(row)).addColumn(bytes(parts[0]), bytes(parts[1]), timestamp, bytes(value));
  }

  /** A put that the server stamps. */
  public static Put put(String row, String column, String value) {
    return put(row, column, HConstants.LATEST_TIMESTAMP, value);
  }

  /** A delete marker has its type in place of the value: "row/f:q@5 DeleteColumn". */
  public static String render(Cell cell) {
    String key = text(CellUtil.cloneRow(cell)) + "/" + text(CellUtil.cloneFamily(cell)) + ":"
        + text(CellUtil.cloneQualifier(cell)) + "@" + cell.getTimestamp();
    return cell.getType() == Cell.Type.Put ? key + "=" + text(CellUtil.cloneValue(cell)) : key + " " + cell.getType();
  }

  public static List<String> render(Result result) {
    return render(List.of(result));
  }

  public static List<String> render(List<Result> results) {
    return results.stream().flatMap(Cells::stream).map(Cells::render).toList();
  }

  /** The values alone, for cells whose timestamps the server chose. */
  public static List<String> values(Result result) {
    return stream(result).map(cell -> text(CellUtil.cloneValue(cell))).toList();
  }

  public static List<String> rows(List<Result> results) {
    return results.stream().map(result -> text(result.getRow())).toList();
  }

  public static List<Result> scan(Table table, Scan scan) throws IOException {
    List<Result> results = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(scan)) {
      for (Result result = scanner.next(); result != null; result = scanner.next()) {
        results.add(result);
      }
    }
    return results;
  }

  private static Stream<Cell> stream(Result result) {
    return result.isEmpty() ? Stream.empty() : Stream.of(result.rawCells());
  }
}
