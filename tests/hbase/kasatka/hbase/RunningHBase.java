package kasatka.hbase;

import java.io.IOException;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;

/** The HBase that runs at this port offset, with all that it held dropped. */
record RunningHBase(int portOffset) implements Target {
  @Override
  public void start(HBaseTestingUtility utility) throws IOException {
    Target.pointAt(portOffset, utility.getConfiguration());
    Admin admin = utility.getAdmin();
    for (SnapshotDescription snapshot : admin.listSnapshots()) {
      admin.deleteSnapshot(snapshot.getName());
    }
    for (TableName table : admin.listTableNames()) {
      utility.deleteTable(table);
    }
    for (String namespace : admin.listNamespaces()) {
      if (!NamespaceDescriptor.RESERVED_NAMESPACES.contains(namespace)) {
        admin.deleteNamespace(namespace);
      }
    }
  }
}
