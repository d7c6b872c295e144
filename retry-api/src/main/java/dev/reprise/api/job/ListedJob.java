package dev.reprise.api.job;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reprise.api.http.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A job in a list.
 *
 * @param key null for a viewer, and where it is over 1,024 bytes long
 */
public record ListedJob(@JsonUnwrapped JobView job, @Nullable Bytes key) {
  /** A page of 1,000 jobs then holds a megabyte of keys at most. */
  static final int MAX_KEY_BYTES = 1024;
}
