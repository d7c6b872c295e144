package dev.reprise.api.limit;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Bounds the payload bytes that all requests hold. A request reserves room before it reads a large
 * body or job, and keeps it until its answer is written, however slowly the caller reads.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 20)
public final class PayloadMemory extends OncePerRequestFilter {
  /** Up to this size a payload needs no room, because the server's threads bound their number. */
  public static final int SMALL = 32 << 10;

  /** A payload is copied about five times between Postgres and JSON, so this is a third in all. */
  private static final int CAPACITY =
      Math.clamp(Runtime.getRuntime().maxMemory() / 16, 1, Integer.MAX_VALUE);

  /** For a request that has changed something or begun its answer, which a refusal would belie. */
  private static final Duration PATIENT = Duration.ofMinutes(1);

  private static final ThreadLocal<Reservation> CURRENT = new ThreadLocal<>();

  private final Permits bytes = new Permits(CAPACITY, "calls with large payloads");

  private static final class Reservation {
    final HttpServletRequest request;
    final HttpServletResponse response;
    int held;

    Reservation(HttpServletRequest request, HttpServletResponse response) {
      this.request = request;
      this.response = response;
    }
  }

  /** Makes room for the request's own body, or refuses the request with a 503. */
  public void reserveForBody(long size) {
    reserve(size, Permits.BRIEF);
  }

  /** Makes room for payloads that the answer will hold, in place of any that it held before. */
  public void reserveForAnswer(long size) {
    Reservation mine = requireNonNull(CURRENT.get());
    boolean harmless = mine.request.getMethod().equals("GET") && !mine.response.isCommitted();
    reserve(size, harmless ? Permits.BRIEF : PATIENT);
  }

  private void reserve(long size, Duration wait) {
    Reservation mine = requireNonNull(CURRENT.get());
    int wanted = Math.clamp(size, 0, CAPACITY);
    if (wanted > SMALL && wanted > mine.held) {
      // Two requests that kept their room while they waited for more could wait for each other.
      bytes.giveBack(mine.held);
      mine.held = 0;
      bytes.take(wanted, wait);
      mine.held = wanted;
    }
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    var mine = new Reservation(request, response);
    CURRENT.set(mine);
    try {
      // The server reads a form as soon as its CSRF token is asked for.
      if (request.getServletPath().startsWith("/console")) {
        reserveForBody(request.getContentLengthLong());
      }
      chain.doFilter(request, response);
    } finally {
      CURRENT.remove();
      bytes.giveBack(mine.held);
    }
  }
}
