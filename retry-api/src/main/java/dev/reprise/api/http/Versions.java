package dev.reprise.api.http;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Entity tags, with which a change applies only to what its sender saw. */
public final class Versions {
  private Versions() {}

  /** The tag of a value's JSON, with its quotes. */
  public static String of(Object value) {
    return '"' + digest(value) + '"';
  }

  /** The same for values with the same JSON, and for no others. */
  public static String digest(Object value) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(JsonMapper.shared().writeValueAsBytes(value));
      return HexFormat.of().formatHex(hash, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Refuses the call with a 412 unless it has no {@code If-Match}, or that lists the present tag.
   * Proxies that compress make tags weak and shells drop quotes, so neither counts.
   *
   * @param present null if the target does not exist
   * @param what such as "The queue"
   */
  public static void require(@Nullable String ifMatch, @Nullable Object present, String what) {
    if (ifMatch == null) {
      return;
    }
    List<String> tags =
        Arrays.stream(ifMatch.split(",")).map(tag -> tag.strip().replaceAll("^W/|\"", "")).toList();
    if (present == null || !(tags.contains("*") || tags.contains(digest(present)))) {
      throw Problems.stale(what + " has changed since it was read");
    }
  }
}
