package dev.reprise.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.reprise.bench.workload.Workloads;
import dev.reprise.embedded.JavaProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * One contender in a JVM of its own: both the harness's handle on it and its main class. Orders go
 * down its standard input, and answers come back in a file.
 */
public final class ContenderJvm implements AutoCloseable {
  static final String OWN = "contender";

  private static final Duration LONGEST_STEP = Duration.ofMinutes(30);

  private record Opening(String workload, String contender, Setup setup, Path answer) {}

  private record Order(boolean prepare, boolean warmUp) {}

  private record Ready(Map<String, Long> otherJvms) {}

  private final JavaProcess process;
  private final Path answer;
  private final Map<String, ProcessHandle> jvms = new LinkedHashMap<>();

  ContenderJvm(String workload, String contender, Setup setup) throws IOException {
    answer = setup.folder().resolve(contender + ".json");
    process =
        JavaProcess.ofMain(ContenderJvm.class, setup.folder().resolve(contender + ".log"))
            .flags(setup.jvmFlags())
            .start();
    jvms.put(OWN, process.process().toHandle());
    send(new Opening(workload, contender, setup, answer));
  }

  void awaitReady() throws IOException {
    awaitAnswer("start-up", Ready.class)
        .otherJvms()
        .forEach((name, id) -> jvms.put(name, ProcessHandle.of(id).orElseThrow()));
  }

  void prepare(boolean warmUp) throws IOException {
    send(new Order(true, warmUp));
    awaitAnswer("a round's preparation", Figures.class);
  }

  Figures round(boolean warmUp) throws IOException {
    send(new Order(false, warmUp));
    return awaitAnswer("the end of a round", Figures.class);
  }

  /** This JVM, as {@link #OWN}, and those that the contender has started. */
  Map<String, ProcessHandle> jvms() {
    return jvms;
  }

  private <T> T awaitAnswer(String what, Class<T> type) throws IOException {
    process.await(what, LONGEST_STEP, () -> Files.exists(answer));
    T value = JsonMapper.shared().readValue(answer, type);
    Files.delete(answer);
    return value;
  }

  @Override
  public void close() {
    // Whatever it started itself, such as a browser or a service, ends with it.
    process.process().descendants().forEach(ProcessHandle::destroyForcibly);
    process.close();
  }

  private void send(Object message) throws IOException {
    OutputStream input = process.process().getOutputStream();
    input.write((JsonMapper.shared().writeValueAsString(message) + "\n").getBytes(UTF_8));
    input.flush();
  }

  public static void main(String[] arguments) {
    // Without Spring Boot, Logback would log everything, and a peer would pay for it.
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
    try {
      serve(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
      System.exit(0);
    } catch (Throwable e) {
      LoggerFactory.getLogger(ContenderJvm.class).error("The contender failed", e);
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve(BufferedReader input) throws Exception {
    JsonMapper json = JsonMapper.shared();
    Opening opening = json.readValue(input.readLine(), Opening.class);
    Contender contender =
        Workloads.named(opening.workload()).open(opening.contender(), opening.setup());
    answer(opening.answer(), new Ready(contender.otherJvms()));
    for (String line; (line = input.readLine()) != null; ) {
      Order order = json.readValue(line, Order.class);
      if (order.prepare()) {
        contender.prepare(order.warmUp());
        answer(opening.answer(), Figures.none());
      } else {
        answer(opening.answer(), contender.round(order.warmUp()));
      }
    }
  }

  private static void answer(Path file, Object value) throws IOException {
    Path draft = Path.of(file + ".draft");
    JsonMapper.shared().writeValue(draft, value);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
