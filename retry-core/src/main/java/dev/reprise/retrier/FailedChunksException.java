package dev.reprise.retrier;

import java.util.List;

/** Some chunks of a list failed for good. All other items are done. */
public final class FailedChunksException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Chunk> chunks;

  /** The items from index {@code from} up to, but not including, {@code to}. */
  public record Chunk(int from, int to, Exception error) {}

  FailedChunksException(List<Chunk> chunks, int items) {
    super(
        chunks.stream().mapToInt(c -> c.to() - c.from()).sum() + " of " + items + " items failed",
        chunks.getFirst().error());
    this.chunks = List.copyOf(chunks);
  }

  /** In list order. After an interrupt, the last covers all items that were not started. */
  public List<Chunk> chunks() {
    return chunks;
  }
}
