import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableOutputFormat;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.Test;
import scala.Tuple2;

/** Spark jobs in local mode, on tables of three regions. Each row has its number in f:q, and its last digit in g:q. */
public class SparkTest {
  private static final byte[] F = Bytes.toBytes("f");
  private static final byte[] G = Bytes.toBytes("g");
  private static final byte[] Q = Bytes.toBytes("q");
  private static final int ROWS = 9000;
  private static final String SPLITS = "SPLITS => %w[r3000 r6000]";
  private static JavaSparkContext spark;

  @BeforeClass
  public static void start() {
    spark = new JavaSparkContext(new SparkConf().setMaster("local[2]").setAppName("kasatka")
        .set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1"));
  }

  @AfterClass
  public static void stop() {
    spark.close();
  }

  @Test
  public void writesAndReads() throws IOException {
    Host.shell("create 'written', 'f', 'g', " + SPLITS);
    write("written", numbers(), number -> new Put(row(number))
        .addColumn(F, Q, Bytes.toBytes(number)).addColumn(G, Q, Bytes.toBytes(number % 10)));

    // Spark skips a region whose size is given as zero, and these are small and not yet flushed.
    JavaRDD<Integer> all = read("written", new Scan());
    assertEquals(3, all.getNumPartitions());
    assertEquals(range(0, ROWS), all.collect());
    JavaRDD<Integer> middle = read("written", new Scan().withStartRow(row(2990)).withStopRow(row(3010)));
    assertEquals(2, middle.getNumPartitions());
    assertEquals(range(2990, 3010), middle.collect());
    Scan sevens = new Scan().setFilter(new SingleColumnValueFilter(G, Q, CompareOperator.EQUAL, Bytes.toBytes(7)));
    assertEquals(range(0, ROWS).stream().filter(n -> n % 10 == 7).toList(), read("written", sevens).collect());

    write("written", all.filter(number -> number >= 4000), number -> new Delete(row(number)));
    Host.shell("split 'written', 'r1000'");
    Host.crash();
    assertEquals(range(0, 4000), all.collect()); // By the partitions from before the split.
    assertEquals(range(0, 4000), read("written", new Scan()).collect());
  }

  @Test
  public void bulkLoads() throws IOException {
    Host.shell("create 'loaded', {NAME => 'f', COMPRESSION => 'GZ', DATA_BLOCK_ENCODING => 'FAST_DIFF'}, "
        + "{NAME => 'g', BLOOMFILTER => 'ROWCOL', DATA_BLOCK_ENCODING => 'ROW_INDEX_V1', BLOCKSIZE => 4096}, "
        + SPLITS);
    TableName table = TableName.valueOf("loaded");
    Job job = Job.getInstance(configuration());
    job.setMapOutputValueClass(KeyValue.class);
    try (Connection connection = ConnectionFactory.createConnection(configuration())) {
      HFileOutputFormat2.configureIncrementalLoad(job, connection.getTable(table), connection.getRegionLocator(table));
    }
    // Spark's two partitions both span a region's edge, so the loader has to split their files.
    String files = Files.createTempDirectory("hfiles").resolve("out").toUri().toString();
    JavaPairRDD<ImmutableBytesWritable, KeyValue> cells = numbers().flatMapToPair(number -> List.of(
        new Tuple2<>(key(number), new KeyValue(row(number), F, Q, Bytes.toBytes(number))),
        new Tuple2<>(key(number), new KeyValue(row(number), G, Q, Bytes.toBytes(number % 10)))).iterator());
    cells.saveAsNewAPIHadoopFile(
        files, ImmutableBytesWritable.class, KeyValue.class, HFileOutputFormat2.class, job.getConfiguration());
    BulkLoadHFiles.create(configuration()).bulkLoad(table, new Path(files));

    assertEquals(range(0, ROWS), read("loaded", new Scan()).collect());
    Host.crash();
    assertEquals(range(0, ROWS).stream().map(n -> n % 10).toList(),
        read("loaded", new Scan().addColumn(G, Q)).collect());
  }

  private static void write(String table, JavaRDD<Integer> numbers, Function<Integer, Mutation> mutation)
      throws IOException {
    Job job = Job.getInstance(configuration());
    job.getConfiguration().set(TableOutputFormat.OUTPUT_TABLE, table);
    job.setOutputFormatClass(TableOutputFormat.class);
    numbers.mapToPair(number -> new Tuple2<>(key(number), mutation.call(number)))
        .saveAsNewAPIHadoopDataset(job.getConfiguration());
  }

  /** The number in each row's first cell. */
  private static JavaRDD<Integer> read(String table, Scan scan) throws IOException {
    Configuration conf = configuration();
    conf.set(TableInputFormat.INPUT_TABLE, table);
    conf.set(TableInputFormat.SCAN, TableMapReduceUtil.convertScanToString(scan));
    return spark.newAPIHadoopRDD(conf, TableInputFormat.class, ImmutableBytesWritable.class, Result.class)
        .map(row -> Bytes.toInt(row._2().value()));
  }

  private static Configuration configuration() {
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.zookeeper.quorum", Host.QUORUM);
    conf.set("hbase.fs.tmp.dir", System.getProperty("java.io.tmpdir"));
    return conf;
  }

  private static JavaRDD<Integer> numbers() {
    return spark.parallelize(range(0, ROWS), 2);
  }

  private static List<Integer> range(int from, int below) {
    return IntStream.range(from, below).boxed().toList();
  }

  private static ImmutableBytesWritable key(int number) {
    return new ImmutableBytesWritable(row(number));
  }

  private static byte[] row(int number) {
    return Bytes.toBytes(Host.row(number));
  }
}
