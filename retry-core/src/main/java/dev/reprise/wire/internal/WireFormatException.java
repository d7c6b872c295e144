package dev.reprise.wire.internal;

/** A record or header that does not follow the wire protocol. The message quotes none of it. */
public final class WireFormatException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  WireFormatException(String message) {
    super(message);
  }
}
