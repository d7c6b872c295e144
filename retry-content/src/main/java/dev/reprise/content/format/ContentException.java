package dev.reprise.content.format;

import static java.util.Objects.requireNonNull;

/** Why one payload cannot be read, tested or edited. It never quotes the payload. */
public final class ContentException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ContentException(String reason) {
    // A scan may meet one for every job, and stack traces are slow to fill.
    super(reason, null, false, false);
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
