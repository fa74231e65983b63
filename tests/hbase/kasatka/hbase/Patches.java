package kasatka.hbase;

import java.util.Map;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.NotFoundException;
import org.junit.rules.Timeout;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/** Rewrites, in memory, the helpers that tie HBase's tests to a cluster in their JVM. No test is changed. */
public final class Patches {
  private static final String HBASE = "org.apache.hadoop.hbase.";
  private static final long TEST_SECONDS = Long.getLong("kasatka.timeout.seconds");
  private static final long CLASS_SECONDS = 10 * TEST_SECONDS;

  // Maven lacks the jar of these marker interfaces.
  private static final String[] CATEGORIES = {"Small", "Medium", "Large", "Integration", "Client", "Coprocessor",
    "Filter", "Flakey", "IO", "Master", "Metrics", "Misc", "RegionServer", "Replication", "RPC", "Security",
    "VerySlowRegionServer", "ZK"};

  /** New bodies for methods of HBaseTestingUtility, by name and parameter types. */
  private static final Map<String, String> UTILITY_METHODS = Map.of(
      "startMiniCluster " + HBASE + "StartMiniClusterOption", "Cluster.start($0); return null;",
      "shutdownMiniCluster", "Cluster.stop($0);",
      "flush", "Cluster.flush($0);",
      "flush " + HBASE + "TableName", "getAdmin().flush($1);",
      "compact boolean", "Cluster.compact($0, $1);",
      "compact " + HBASE + "TableName boolean", "Cluster.compact($0, $1, $2);",
      "waitUntilAllRegionsAssigned " + HBASE + "TableName long", "waitTableAvailable($1, $2);",
      "waitUntilNoRegionsInTransition long", "Cluster.awaitRegions($0, $1);",
      "getMiniHBaseCluster", "throw new UnsupportedOperationException(\"this test looks inside HBase's servers\");");

  private Patches() {}

  /** Must run before any of the patched classes is loaded. */
  static void apply() throws NotFoundException, CannotCompileException {
    ClassPool pool = ClassPool.getDefault();
    pool.importPackage(Patches.class.getPackageName());
    for (String category : CATEGORIES) {
      load(pool.makeInterface(HBASE + "testclassification." + category + "Tests"));
    }

    CtClass path = pool.get("org.apache.hadoop.fs.Path");
    path.getConstructor("(Ljava/lang/String;)V").insertBefore("$1 = Patches.writable($1);");
    load(path);

    CtClass runner = pool.get("org.junit.runners.BlockJUnit4ClassRunner");
    runner.getDeclaredMethod("methodBlock").insertAfter("$_ = Patches.limitTest($_);");
    load(runner);

    CtClass classRule = pool.get(HBASE + "HBaseClassTestRule");
    classRule.getDeclaredMethod("apply").setBody("return Patches.limitClass($1);");
    load(classRule);

    CtClass utility = pool.get(HBASE + "HBaseTestingUtility");
    for (Map.Entry<String, String> method : UTILITY_METHODS.entrySet()) {
      String[] signature = method.getKey().split(" ", 2);
      CtClass[] parameters = pool.get(signature.length == 2 ? signature[1].split(" ") : new String[0]);
      utility.getDeclaredMethod(signature[0], parameters).setBody("{" + method.getValue() + "}");
    }
    load(utility);
  }

  /** Moves /temp, which only root could create, into the run's own folder. */
  public static String writable(String path) {
    return path != null && path.startsWith("/temp/") ? System.getProperty("java.io.tmpdir") + path : path;
  }

  public static Statement limitTest(Statement test) {
    return Timeout.seconds(TEST_SECONDS).apply(test, Description.EMPTY);
  }

  public static Statement limitClass(Statement tests) {
    return Timeout.seconds(CLASS_SECONDS).apply(tests, Description.EMPTY);
  }

  private static void load(CtClass patched) throws CannotCompileException {
    patched.toClass(Patches.class.getClassLoader(), null);
  }
}
