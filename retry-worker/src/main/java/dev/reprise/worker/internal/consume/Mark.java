package dev.reprise.worker.internal.consume;

import java.util.List;
import java.util.Optional;

/** What a partition's owner records about an offset, for whoever owns the partition next. */
enum Mark {
  OPEN('o'),
  FINISHED('f'),
  /** Still running on an earlier owner, which will send the outcome. */
  LENT('l'),
  /** May have been running when a worker died. */
  DOUBTFUL('d'),
  /** Doubtful, and about to start. */
  WATCHED('D'),
  /** Was being watched when a worker died. */
  SUSPECT('s'),
  /** A suspect that is about to start on its own. */
  ALONE('S'),
  /** Was running alone when a worker died. */
  CULPRIT('c');

  private static final List<Mark> ALL = List.of(values());

  final char letter;

  Mark(char letter) {
    this.letter = letter;
  }

  static Optional<Mark> of(char letter) {
    return ALL.stream().filter(mark -> mark.letter == letter).findFirst();
  }

  /** The mark of a job that was returned with this suspicion, and has been dispatched anew. */
  static Mark ofSuspicion(int suspicion) {
    return suspicion <= 0 ? OPEN : suspicion == 1 ? DOUBTFUL : SUSPECT;
  }

  /** The mark once the owner that wrote it has died. */
  Mark afterCrash() {
    return switch (this) {
      case OPEN -> DOUBTFUL;
      case WATCHED -> SUSPECT;
      case ALONE -> CULPRIT;
      default -> this;
    };
  }

  /** The mark once it is known that the job did not start after all. */
  Mark unstarted() {
    return switch (this) {
      case WATCHED -> DOUBTFUL;
      case ALONE -> SUSPECT;
      default -> this;
    };
  }
}
