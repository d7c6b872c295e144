package dev.reprise.api.http;

import dev.reprise.api.ApiProperties;
import dev.reprise.api.limit.PayloadMemory;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.server.ResponseStatusException;

/**
 * Reads the body of each REST call, once its token is checked and up to the limit. Every body is
 * JSON whatever its declared type, so that {@code curl -d} needs no header.
 */
@Component
final class RestRequests extends OncePerRequestFilter {
  private final ProblemWriter problems;
  private final PayloadMemory memory;
  private final int maxBytes;

  RestRequests(ProblemWriter problems, PayloadMemory memory, ApiProperties properties) {
    this.memory = memory;
    this.problems = problems;
    maxBytes = Math.toIntExact(properties.maxBodySize().toBytes());
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return !request.getServletPath().startsWith("/v1/");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    byte[] body;
    try {
      body = read(request);
    } catch (ResponseStatusException refusal) {
      problems.write(response, refusal.getBody());
      return;
    }
    chain.doFilter(new Buffered(request, body), response);
  }

  private byte[] read(HttpServletRequest request) throws IOException {
    long declared = request.getContentLengthLong();
    requireWithinLimit(declared);
    InputStream in = request.getInputStream();
    byte[] start = in.readNBytes(PayloadMemory.SMALL + 1);
    if (start.length > PayloadMemory.SMALL) {
      memory.reserveForBody(declared < 0 ? maxBytes : declared);
    }
    byte[] body =
        new SequenceInputStream(new ByteArrayInputStream(start), in).readNBytes(maxBytes + 1);
    requireWithinLimit(body.length);
    return body;
  }

  private void requireWithinLimit(long bytes) {
    if (bytes > maxBytes) {
      throw new ResponseStatusException(
          HttpStatus.CONTENT_TOO_LARGE,
          "body: is larger than " + maxBytes + " bytes (reprise.api.max-body-size)");
    }
  }

  private static final class Buffered extends HttpServletRequestWrapper {
    private final ByteArrayInputStream body;
    private final String uri;

    Buffered(HttpServletRequest request, byte[] body) {
      super(request);
      this.body = new ByteArrayInputStream(body);
      uri = JobPaths.withIdAsOneSegment(request.getRequestURI());
    }

    @Override
    public String getRequestURI() {
      return uri;
    }

    @Override
    public String getContentType() {
      return MediaType.APPLICATION_JSON_VALUE;
    }

    @Override
    public @Nullable String getHeader(String name) {
      return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)
          ? getContentType()
          : super.getHeader(name);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
      return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)
          ? Collections.enumeration(List.of(getContentType()))
          : super.getHeaders(name);
    }

    @Override
    public ServletInputStream getInputStream() {
      return new ServletInputStream() {
        @Override
        public int read() {
          return body.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) {
          return body.read(into, offset, length);
        }

        @Override
        public boolean isFinished() {
          return body.available() == 0;
        }

        @Override
        public boolean isReady() {
          return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
          throw new UnsupportedOperationException();
        }
      };
    }
  }
}
