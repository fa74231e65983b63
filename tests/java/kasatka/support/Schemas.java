package kasatka.support;

import static kasatka.support.Cells.bytes;

import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Short ways to describe tables. */
public final class Schemas {
  private Schemas() {}

  public static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(bytes(name));
  }

  public static TableDescriptor schema(TableName name, ColumnFamilyDescriptorBuilder... families) {
    return TableDescriptorBuilder.newBuilder(name)
        .setColumnFamilies(Stream.of(families).map(ColumnFamilyDescriptorBuilder::build).toList())
        .build();
  }

  /** Lifts the lower limit on the block size. */
  public static TableDescriptor unchecked(TableDescriptor schema) {
    return TableDescriptorBuilder.newBuilder(schema).setValue("hbase.table.sanity.checks", "false").build();
  }

  /** Families "f" and "g", each keeping this many versions. */
  public static TableDescriptor twoFamilies(TableName name, int versions) {
    return schema(name, family("f").setMaxVersions(versions), family("g").setMaxVersions(versions));
  }
}
