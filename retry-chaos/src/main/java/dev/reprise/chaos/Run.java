package dev.reprise.chaos;

/**
 * One call of a handler. Times are those of {@link System#nanoTime}, which all processes of a
 * machine share, whatever their wall clocks say.
 *
 * @param end {@link #NEVER} if the worker was killed first
 * @param intact whether the handler was given the producer's bytes
 * @param worker the id of its process
 */
record Run(int job, int attempt, long start, long end, boolean intact, long worker) {
  static final long NEVER = Long.MAX_VALUE;
}
