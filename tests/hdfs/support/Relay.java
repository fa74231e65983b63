import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** Stands before a NameNode for one connection, and loses the answer to the first call of one method. */
final class Relay {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private volatile boolean losing;

  interface Action {
    void run() throws IOException;
  }

  /** Runs `instead` once that call has been made, and then goes away. */
  Relay(int port, String method, Action instead) throws IOException {
    inThread(() -> {
      try (Socket client = listener.accept(); Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
        listener.close();
        inThread(() -> copyCalls(client, server, method));
        byte[] bytes = new byte[1 << 16];
        for (int count; (count = server.getInputStream().read(bytes)) > 0 && !losing;) {
          client.getOutputStream().write(bytes, 0, count);
        }
        instead.run();
      }
    });
  }

  int port() {
    return listener.getLocalPort();
  }

  private void copyCalls(Socket client, Socket server, String method) throws IOException {
    byte[] bytes = new byte[1 << 16];
    for (int count; !losing && (count = client.getInputStream().read(bytes)) > 0;) {
      losing = new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains(method);
      server.getOutputStream().write(bytes, 0, count);
    }
  }

  private static void inThread(Action action) {
    new Thread(() -> {
      try {
        action.run();
      } catch (IOException e) {
        e.printStackTrace();
      }
    }).start();
  }
}
