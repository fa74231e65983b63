package kasatka.migration;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import kasatka.support.Cells;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableSnapshotInputFormat;
import org.apache.hadoop.hbase.security.access.GetUserPermissionsRequest;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** The steps of the soak's part `migration` that need HBase's own client. Each prints what is to be compared. */
public final class Main {
  private static final PrintStream OUT = System.out;

  private Main() {}

  public static void main(String[] words) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    switch (words[0]) {
      case "files" -> printFiles(new Path(words[1]).getFileSystem(conf), new Path(words[1]));
      case "input-format" -> printWithInputFormat(conf, words[1], words[2], new Path(words[3]));
      default -> {
        try (Connection connection = ConnectionFactory.createConnection(conf)) {
          runOnServer(connection, words);
        }
      }
    }
  }

  private static void runOnServer(Connection connection, String[] words) throws Exception {
    switch (words[0]) {
      case "fill" -> new Fill(connection, Integer.parseInt(words[1])).run(new Path(words[2]));
      case "half-make" -> new Fill(connection, 0).leaveTableHalfMade();
      case "tangle" -> new Fill(connection, 0).leaveHoleAndOverlap();
      case "everything" -> printEverything(connection);
      case "cells" -> printCells(connection, TableName.valueOf(words[1]));
      case "shutdown" -> connection.getAdmin().shutdown();
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  private static void printEverything(Connection connection) throws IOException {
    Admin admin = connection.getAdmin();
    printGrants(admin, GetUserPermissionsRequest.newBuilder());
    for (NamespaceDescriptor namespace : admin.listNamespaceDescriptors()) {
      OUT.println(namespace);
      printGrants(admin, GetUserPermissionsRequest.newBuilder(namespace.getName()));
    }
    printSorted(admin.listSnapshots().stream().filter(snapshot -> !snapshot.getName().startsWith(Fill.REFUSED))
        .map(snapshot -> snapshot.toString().replaceFirst(".*?\\[", "snapshot [")));
    List<TableName> names = Stream.of(admin.listTableNames()).sorted().toList();
    for (TableName name : names) {
      if (name.getNameAsString().startsWith(Fill.REFUSED)) {
        continue;
      }
      TableDescriptor descriptor = admin.getDescriptor(name);
      OUT.println(descriptor + " enabled: " + admin.isTableEnabled(name));
      printGrants(admin, GetUserPermissionsRequest.newBuilder(name));
      printSorted(admin.getRegions(name).stream());
      if (admin.isTableEnabled(name)) {
        printCells(connection, name);
      }
    }
  }

  /** Of the users whom Fill names, since HBase lists its superusers too. */
  private static void printGrants(Admin admin, GetUserPermissionsRequest.Builder request) throws IOException {
    printSorted(admin.getUserPermissions(request.build()).stream()
        .filter(grant -> List.of("ann", "bob", "@staff").contains(grant.getUser())));
  }

  private static void printSorted(Stream<?> items) {
    items.map(Object::toString).sorted().forEach(OUT::println);
  }

  private static void printCells(Connection connection, TableName name) throws IOException {
    try (Table table = connection.getTable(name)) {
      Cells.render(Cells.scan(table, new Scan().readAllVersions().setRaw(true)))
          .forEach(cell -> OUT.println("raw " + cell));
      Cells.render(Cells.scan(table, new Scan().readAllVersions())).forEach(cell -> OUT.println("seen " + cell));
    }
  }

  private static void printWithInputFormat(Configuration conf, String root, String snapshot, Path scratch)
      throws Exception {
    conf.set(HConstants.HBASE_DIR, root);
    conf.set(TableInputFormat.SCAN, TableMapReduceUtil.convertScanToString(new Scan().readAllVersions()));
    Job job = Job.getInstance(conf);
    TableSnapshotInputFormat.setInput(job, snapshot, scratch);
    TableSnapshotInputFormat format = new TableSnapshotInputFormat();
    TaskAttemptContext task = new TaskAttemptContextImpl(job.getConfiguration(), new TaskAttemptID());
    for (InputSplit split : format.getSplits(job)) {
      try (RecordReader<ImmutableBytesWritable, Result> reader = format.createRecordReader(split, task)) {
        reader.initialize(split, task);
        while (reader.nextKeyValue()) {
          Cells.render(reader.getCurrentValue()).forEach(cell -> OUT.println("seen " + cell));
        }
      }
    }
  }

  private static void printFiles(FileSystem fs, Path folder) throws IOException {
    for (FileStatus entry : Stream.of(fs.listStatus(folder)).sorted().toList()) {
      OUT.println(entry.getPath() + " " + entry.getModificationTime());
      if (entry.isDirectory()) {
        printFiles(fs, entry.getPath());
        continue;
      }
      try (InputStream in = fs.open(entry.getPath())) {
        CRC32 checksum = new CRC32();
        checksum.update(in.readAllBytes());
        OUT.println(entry.getLen() + " " + checksum.getValue());
      }
    }
  }
}
