package dev.reprise.worker.internal.invoke;

/**
 * A handler's future that can know how its attempt went before it completes, as when a response's
 * status has come and its body has not. Such an attempt must not be taken for a timeout.
 */
public interface Answered {
  /** Completes with what is known, if that is enough, and gives whether it is complete. */
  boolean completeNow();
}
