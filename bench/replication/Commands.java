package kasatka.replication;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Takes commands on stdin, and answers each with "done" and its result. The first error ends the process. */
interface Commands {
  Object execute(String[] words) throws Exception;

  default void serve() {
    try {
      BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        System.out.println("done " + execute(line.split(" ")));
      }
      System.exit(0);
    } catch (Throwable failure) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        System.err.println(cause.toString().lines().findFirst().orElseThrow());
      }
      System.exit(1);
    }
  }
}
