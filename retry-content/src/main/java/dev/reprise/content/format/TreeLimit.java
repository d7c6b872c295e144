package dev.reprise.content.format;

/** Bounds one tree as it is read, since a part of one byte can take a hundred in memory. */
final class TreeLimit {
  static final int MAX_PARTS = 250_000;

  private int parts;

  void countPart() {
    if (++parts > MAX_PARTS) {
      throw new ContentException("it has over 250,000 fields and elements");
    }
  }
}
