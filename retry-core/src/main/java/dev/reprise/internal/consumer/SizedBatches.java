package dev.reprise.internal.consumer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Cuts work into parts whose payloads fit in memory together. */
public final class SizedBatches {
  private SizedBatches() {}

  /** The items in their order. Like a poll, a part ends with the item that fills it. */
  public static <T> List<List<T>> of(List<T> items, ToIntFunction<T> size) {
    List<List<T>> batches = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < items.size(); i++) {
      bytes += size.applyAsInt(items.get(i));
      if (bytes >= BoundedConsumer.POLL_BYTES || i == items.size() - 1) {
        batches.add(items.subList(from, i + 1));
        from = i + 1;
        bytes = 0;
      }
    }
    return batches;
  }
}
