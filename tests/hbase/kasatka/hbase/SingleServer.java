package kasatka.hbase;

import java.util.List;
import kasatka.support.ServerProcess;
import org.apache.hadoop.hbase.HBaseTestingUtility;

/** A new `kasatka serve` on default settings. */
final class SingleServer implements Target {
  private volatile ServerProcess server;

  @Override
  public void start(HBaseTestingUtility utility) throws Exception {
    discard();
    server = new ServerProcess(List.of());
    server.start();
    Target.pointAt(server.portOffset(), utility.getConfiguration());
  }

  @Override
  public void stop() throws Exception {
    if (server != null) {
      server.stop();
      discard();
    }
  }

  @Override
  public void discard() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  @Override
  public String epitaph() {
    return server == null || server.isAlive() ? "" : "The server has exited:\n" + server.logTail() + "\n";
  }
}
