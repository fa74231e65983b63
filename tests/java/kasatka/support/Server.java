package kasatka.support;

import static kasatka.support.Cells.render;
import static kasatka.support.Cells.scan;
import static kasatka.support.Cells.text;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.rules.RuleChain;
import org.junit.rules.TestRule;
import org.junit.rules.TestWatcher;
import org.junit.rules.Timeout;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/** The class rule that gives a test class its server and a connection: a fresh Kasatka, or the running HBase. */
public final class Server implements TestRule {
  static final Integer HBASE_PORT_OFFSET = Integer.getInteger("kasatka.hbase.offset");
  private static final String HBASE_ROOT = System.getenv("HBASE_ROOT");
  private static final AtomicLong NEXT_TABLE_ID = new AtomicLong(System.currentTimeMillis());

  private final boolean kasatkaOnly;
  private final List<String> settings;
  private final List<TableName> tables = new ArrayList<>();
  private ServerProcess process;
  private Connection connection;

  private Server(boolean kasatkaOnly, String... settings) {
    this.kasatkaOnly = kasatkaOnly;
    this.settings = List.of(settings);
  }

  /** For behaviour that HBase shares. Settings are KEY=VALUE, and HBase must have been started with the same. */
  public static Server either(String... settings) {
    return new Server(false, settings);
  }

  /** For a class that is skipped when the server is HBase. */
  public static Server kasatka(String... settings) {
    return new Server(true, settings);
  }

  public static boolean isHBase() {
    return HBASE_PORT_OFFSET != null;
  }

  @Override
  public Statement apply(Statement tests, Description testClass) {
    return new Statement() {
      @Override
      public void evaluate() throws Throwable {
        if (isHBase()) {
          assumeFalse(kasatkaOnly);
          runConnected(tests);
          return;
        }
        try (ServerProcess owned = new ServerProcess(settings)) {
          process = owned;
          process.start();
          runConnected(tests);
          process.stop();
        }
      }
    };
  }

  /** The rule for each test: it ends one that hangs, and shows the server's log after a failure. */
  public TestRule watchdog() {
    TestWatcher logPrinter = new TestWatcher() {
      @Override
      protected void failed(Throwable failure, Description test) {
        if (process != null) {
          System.out.printf("Server log after %s:%n%s%n", test, process.logTail());
        }
      }
    };
    return RuleChain.outerRule(logPrinter).around(Timeout.seconds(Long.getLong("kasatka.timeout.seconds", 60)));
  }

  /** Where this server listens in place of one of HBase's default ports. */
  public int port(int defaultPort) {
    return defaultPort + (isHBase() ? HBASE_PORT_OFFSET : process.portOffset());
  }

  /** The stock client's defaults, but for the discovery port. */
  public Configuration defaultConfiguration() {
    Configuration conf = HBaseConfiguration.create();
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port(HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT));
    return conf;
  }

  /** Polls and retries at short intervals, so that admin calls and failures are both quick. */
  public Configuration configuration() {
    Configuration conf = defaultConfiguration();
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 8);
    return conf;
  }

  public ServerProcess process() {
    return process;
  }

  public Connection connection() {
    return connection;
  }

  /** Replaces the connection with one that has cached nothing. */
  public void reconnect() throws IOException {
    connection.close();
    connection = ConnectionFactory.createConnection(configuration());
  }

  /** Stops Kasatka cleanly, starts it and reconnects. Tables must be opened anew. */
  public void restart() throws Exception {
    process.stop();
    process.start();
    reconnect();
  }

  /** The same, but with SIGKILL. */
  public void crashAndRestart() throws Exception {
    process.kill();
    process.start();
    reconnect();
  }

  /** Skips the test if the server is an HBase whose folder was not given. */
  public Path rootFolder() {
    assumeFalse(isHBase() && HBASE_ROOT == null);
    return isHBase() ? Path.of(HBASE_ROOT) : process.dataFolder();
  }

  /** Like tables, an admin holds nothing that outlives the connection, so tests need not close it. */
  public Admin admin() throws IOException {
    return connection.getAdmin();
  }

  /** A name that no table has. */
  public TableName newName() {
    return own("t" + NEXT_TABLE_ID.incrementAndGet());
  }

  /** Has the table of this name dropped after the class, if the server outlives it. */
  public TableName own(String name) {
    tables.add(TableName.valueOf(name));
    return TableName.valueOf(name);
  }

  public Table create(TableDescriptor schema, String... splitKeys) throws IOException {
    if (splitKeys.length == 0) {
      admin().createTable(schema);
    } else {
      admin().createTable(schema, Stream.of(splitKeys).map(Cells::bytes).toArray(byte[][]::new));
    }
    return connection.getTable(schema.getTableName());
  }

  /** A new table with the families "f" and "g". */
  public Table create(int versions, String... splitKeys) throws IOException {
    return create(Schemas.twoFamilies(newName(), versions), splitKeys);
  }

  public void drop(TableName table) throws IOException {
    if (admin().isTableEnabled(table)) {
      admin().disableTable(table);
    }
    admin().deleteTable(table);
  }

  /** The table's first region. */
  public HRegionLocation locate(TableName table) throws IOException {
    return connection.getRegionLocator(table).getRegionLocation(HConstants.EMPTY_START_ROW, true);
  }

  /** Each region as "start..end". */
  public List<String> regionBounds(TableName table) throws IOException {
    return admin().getRegions(table).stream().map(r -> text(r.getStartKey()) + ".." + text(r.getEndKey())).toList();
  }

  /** All that a scan can see of the table, as text. */
  public List<String> everyVersion(TableName table) throws IOException {
    return render(scan(connection.getTable(table), new Scan().readAllVersions()));
  }

  private void runConnected(Statement tests) throws Throwable {
    connection = ConnectionFactory.createConnection(configuration());
    try {
      tests.evaluate();
    } finally {
      if (isHBase()) {
        dropTables();
      }
      connection.close();
    }
  }

  private void dropTables() throws IOException {
    for (TableName table : tables) {
      if (admin().tableExists(table)) {
        drop(table);
      }
    }
  }
}
