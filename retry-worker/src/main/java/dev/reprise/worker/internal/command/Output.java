package dev.reprise.worker.internal.command;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads a stream to its end, and keeps only its start or only its end. */
final class Output implements Runnable {
  private final InputStream stream;
  private final int limit;
  private final boolean keepsEnd;
  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

  private Output(InputStream stream, int limit, boolean keepsEnd) {
    this.stream = stream;
    this.limit = limit;
    this.keepsEnd = keepsEnd;
  }

  static Output startOf(InputStream stream, int limit) {
    return new Output(stream, limit, false);
  }

  static Output endOf(InputStream stream, int limit) {
    return new Output(stream, limit, true);
  }

  @Override
  public void run() {
    byte[] chunk = new byte[8192];
    try (stream) {
      for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
        keep(chunk, count);
      }
    } catch (IOException e) {
      // The process was killed, and what it wrote before that is kept.
    }
  }

  synchronized byte[] bytes() {
    return kept.toByteArray();
  }

  private synchronized void keep(byte[] chunk, int count) {
    kept.write(chunk, 0, keepsEnd ? count : Math.min(count, limit - kept.size()));
    if (kept.size() > limit) {
      byte[] all = kept.toByteArray();
      kept.reset();
      kept.write(all, all.length - limit, limit);
    }
  }
}
