package dev.reprise.worker.internal.http;

import static dev.reprise.worker.StandIn.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.policy.Failure;
import dev.reprise.worker.Direct;
import dev.reprise.worker.TestJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server answers each connection's first request, and closes it on the next without a word. */
@Execution(ExecutionMode.CONCURRENT)
class IdleTimeoutsTest {
  private static final int STALL_SECONDS = 1;

  private final List<List<String>> received = new CopyOnWriteArrayList<>();
  private volatile List<String> lost;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a request lost to the idle timeout is sent once more, POST, 2,   1, false, 2,",
    "it is not sent a third time,                          POST, 2,   1, true,  2, connection-error",
    "one lost before that timeout is not sent again,       POST, 2, 600, false, 1, connection-error",
    "a POST is not sent again on its last attempt,         POST, 5,   1, false, 1, connection-error",
    "a PUT is,                                             PUT,  5,   1, false, 2,"
  })
  void aKeptConnectionCloses(
      String behaviour,
      String method,
      int attempt,
      int idleSeconds,
      boolean losesRepeat,
      int timesSent,
      String error)
      throws IOException {
    try (var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var handler = new HttpHandler(settings(server, method))) {
      Thread.startVirtualThread(() -> accept(server, idleSeconds, losesRepeat));

      var result =
          eventually()
              .until(
                  () -> Direct.call(handler, TestJob.of("hook").number(attempt).value("x\nend\n")),
                  _ -> lost != null);

      assertThat(received).as(behaviour).filteredOn(lost::equals).hasSize(timesSent);
      Failure failure = result.failure();
      assertThat(failure == null ? null : failure.name()).isEqualTo(error);
    }
  }

  private static HttpSettings settings(ServerSocket server, String method) {
    String url = "http://127.0.0.1:" + server.getLocalPort();
    return new HttpSettings(url, method, Map.of(), List.of(), null);
  }

  private void accept(ServerSocket server, int idleSeconds, boolean losesRepeat) {
    try {
      while (true) {
        Socket socket = server.accept();
        Thread.startVirtualThread(() -> serve(socket, idleSeconds, losesRepeat));
      }
    } catch (IOException _) {
      // The test has closed the server.
    }
  }

  private void serve(Socket socket, int idleSeconds, boolean losesRepeat) {
    try (socket) {
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      if (read(in).equals(lost) && losesRepeat) {
        return;
      }
      String response = "HTTP/1.1 204 Done\r\nKeep-Alive: timeout=" + idleSeconds + "\r\n\r\n";
      socket.getOutputStream().write(response.getBytes(UTF_8));
      List<String> second = read(in);
      if (!second.isEmpty()) {
        lost = second;
        Thread.sleep(Duration.ofSeconds(STALL_SECONDS));
      }
    } catch (IOException | InterruptedException _) {
      // The client has closed the connection.
    }
  }

  private List<String> read(BufferedReader in) throws IOException {
    List<String> request = new ArrayList<>();
    for (String line = in.readLine(); line != null && !line.equals("end"); line = in.readLine()) {
      request.add(line);
    }
    received.add(request);
    return request;
  }
}
