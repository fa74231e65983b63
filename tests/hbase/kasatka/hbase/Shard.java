package kasatka.hbase;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;

/**
 * One of the JVMs of a run; HBase's tests keep state in static fields, so a JVM runs one class at a time. The shards
 * share a working folder, where each claims the next class that is free and records its verdicts.
 */
public final class Shard {
  private Shard() {}

  /** Takes the list's path, then the names to run in its place. */
  public static void main(String[] args) throws Exception {
    PrintStream console = System.out;
    if (System.getProperty("peer.log.level").equals("OFF")) {
      System.setOut(new PrintStream(OutputStream.nullOutputStream()));
      System.setErr(System.out);
    }
    try {
      Patches.apply();
      for (Selection selection : Selection.parse(Path.of(args[0]), List.of(args).subList(1, args.length))) {
        if (claim(selection)) {
          run(selection, console);
        }
      }
    } catch (Exception | LinkageError e) {
      e.printStackTrace(console);
      System.exit(1);
    }
    System.exit(0); // Tests leave threads behind.
  }

  private static boolean claim(Selection selection) throws IOException {
    try {
      Files.createFile(Path.of("claims", selection.className()));
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  private static void run(Selection selection, PrintStream console) throws IOException {
    Report report = new Report(selection, console);
    try {
      JUnitCore junit = new JUnitCore();
      junit.addListener(report);
      junit.run(Request.aClass(selection.load()).filterWith(selection));
    } catch (ClassNotFoundException | LinkageError e) {
      report.classFailed(e);
    }
    Cluster.TARGET.discard();
    EnvironmentEdgeManager.reset(); // Some classes replace the client's clock for good.
    report.finish(Path.of("verdicts"));
  }
}
