package dev.reprise.worker.internal.listener;

import dev.reprise.wire.internal.JobRequest;

/** Lets a source record's {@code reprise-} headers come back without steering its job. */
final class ReservedHeaders {
  private static final String MARK = "__reprise.source.";

  /** Marks a job that holds no bytes of its record. No source header is hidden under this name. */
  static final String LEFT_AT_ORIGIN = MARK + "left-at-origin";

  private ReservedHeaders() {}

  static String hide(String name) {
    return JobRequest.isReserved(name) || name.startsWith(MARK) ? MARK + name : name;
  }

  static String reveal(String name) {
    return name.startsWith(MARK) ? name.substring(MARK.length()) : name;
  }
}
