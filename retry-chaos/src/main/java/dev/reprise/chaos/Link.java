package dev.reprise.chaos;

import dev.reprise.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.utils.Utils;

/**
 * One service's connections to a kind of server, relayed on loopback so that they can be broken.
 */
final class Link implements AutoCloseable {
  /** Cut resets every connection, old and new. Stalled keeps them open and passes nothing. */
  enum State {
    OPEN,
    CUT,
    STALLED
  }

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<ServerSocket> listeners = new ConcurrentLinkedQueue<>();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private State state = State.OPEN;

  /** Gives a new port that leads to the server's. */
  int route(int serverPort) {
    try {
      var listener = new ServerSocket(Ports.free(), 100, LOOPBACK);
      listeners.add(listener);
      threads.execute(() -> accept(listener, serverPort));
      return listener.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void set(State next) {
    state = next;
    if (next == State.CUT) {
      sockets.forEach(this::drop);
    }
    notifyAll();
  }

  private void accept(ServerSocket listener, int serverPort) {
    try (listener) {
      while (true) {
        connect(listener.accept(), serverPort);
      }
    } catch (IOException e) {
      // The link was closed.
    }
  }

  private void connect(Socket client, int serverPort) {
    try {
      var server = new Socket(LOOPBACK, serverPort);
      sockets.add(client);
      sockets.add(server);
      threads.execute(() -> relay(client, server));
      threads.execute(() -> relay(server, client));
    } catch (IOException e) {
      drop(client);
    }
  }

  private void relay(Socket from, Socket to) {
    byte[] buffer = new byte[64 << 10];
    try {
      to.setTcpNoDelay(true);
      // The end of a stream is held back too: over a stalled link, a peer's death goes unnoticed.
      for (int read = 0; passes() && read >= 0; read = from.getInputStream().read(buffer)) {
        to.getOutputStream().write(buffer, 0, read);
      }
    } catch (IOException | InterruptedException e) {
      // One side has gone, and the other follows.
    } finally {
      drop(from);
      drop(to);
    }
  }

  private synchronized boolean passes() throws InterruptedException {
    while (state == State.STALLED) {
      wait();
    }
    return state == State.OPEN;
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    Utils.closeQuietly(socket, "socket");
  }

  @Override
  public void close() {
    listeners.forEach(listener -> Utils.closeQuietly(listener, "listener"));
    set(State.CUT);
    threads.shutdown();
  }
}
