package dev.reprise.content.registry;

/** The schema registry gives no usable answer now, so the same call may succeed later. */
public final class RegistryUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  RegistryUnavailableException(String problem) {
    super("the schema registry " + problem, null, false, false);
  }
}
