import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Given a row and settings as KEY=VALUE, puts the row in the table `visits`, flushes it and prints all rows. */
public final class Visit {
  public static void main(String[] arguments) throws IOException {
    Configuration settings = HBaseConfiguration.create();
    settings.setInt("hbase.client.retries.number", 2);
    for (int i = 1; i < arguments.length; i++) {
      settings.set(arguments[i].split("=")[0], arguments[i].split("=")[1]);
    }
    try (Connection connection = ConnectionFactory.createConnection(settings)) {
      byte[] family = {'f'};
      Table table = connection.getTable(TableName.valueOf("visits"));
      table.put(new Put(Bytes.toBytes(arguments[0])).addColumn(family, null, family));
      connection.getAdmin().flush(table.getName());
      for (Result row : table.getScanner(family)) {
        System.out.println(Bytes.toString(row.getRow()));
      }
    }
  }
}
