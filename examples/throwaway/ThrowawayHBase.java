import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;

/** Stands in for HBase in tests, under any version of JUnit. Copy it beside them. */
public final class ThrowawayHBase implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("ready: ZooKeeper quorum (\\S+):(\\d+),");

  private final Configuration configuration = HBaseConfiguration.create();
  private final Process server;

  /** Returns once it serves. */
  public ThrowawayHBase() throws IOException {
    server = new ProcessBuilder("kasatka", "serve", "--throwaway")
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    BufferedReader output = new BufferedReader(new InputStreamReader(server.getInputStream(), StandardCharsets.UTF_8));
    Matcher ready = READY.matcher(String.valueOf(output.readLine()));
    if (!ready.lookingAt()) {
      server.destroy();
      throw new IOException("kasatka did not start; its standard error says why");
    }
    configuration.set("hbase.zookeeper.quorum", ready.group(1));
    configuration.set("hbase.zookeeper.property.clientPort", ready.group(2));
  }

  public Configuration configuration() {
    return configuration;
  }

  @Override
  public void close() {
    server.destroy();
  }
}
