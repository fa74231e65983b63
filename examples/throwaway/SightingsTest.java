import static org.junit.Assert.assertEquals;

import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

public class SightingsTest {
  private static final TableName NAME = TableName.valueOf("sightings");
  private static final byte[] SEEN = Bytes.toBytes("seen");

  @Test
  public void sightingIsKept() throws IOException {
    try (ThrowawayHBase hbase = new ThrowawayHBase();
        Connection connection = ConnectionFactory.createConnection(hbase.configuration())) {
      connection.getAdmin().createTable(
          TableDescriptorBuilder.newBuilder(NAME).setColumnFamily(ColumnFamilyDescriptorBuilder.of(SEEN)).build());
      Table table = connection.getTable(NAME);
      table.put(new Put(Bytes.toBytes("noon")).addColumn(SEEN, Bytes.toBytes("species"), Bytes.toBytes("orca")));
      assertEquals("orca", Bytes.toString(table.getScanner(SEEN).next().value()));
    }
  }
}
