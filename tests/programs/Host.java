import static org.junit.Assert.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** The server under test, which host.py runs, and the row keys that the tests share. */
final class Host {
  /** ZooKeeper's HOST:PORT. */
  static final String QUORUM = System.getenv("QUORUM");
  private static final BufferedReader ANSWERS =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  private Host() {}

  /** Runs one line in Kasatka's shell. */
  static void shell(String script) throws IOException {
    ask("shell " + script);
  }

  /** Kills the server, and returns once it serves again. */
  static void crash() throws IOException {
    ask("crash");
  }

  static String row(int number) {
    return String.format("r%04d", number);
  }

  static List<String> rows(int from, int below) {
    return IntStream.range(from, below).mapToObj(Host::row).toList();
  }

  private static synchronized void ask(String request) throws IOException {
    System.out.println("@host " + request);
    assertEquals("done", ANSWERS.readLine());
  }
}
