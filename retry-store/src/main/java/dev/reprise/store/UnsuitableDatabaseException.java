package dev.reprise.store;

/** The database cannot hold Reprise's data, and waiting will not change that. */
public final class UnsuitableDatabaseException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnsuitableDatabaseException(String message) {
    super(message);
  }
}
