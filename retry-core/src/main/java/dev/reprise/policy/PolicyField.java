package dev.reprise.policy;

/** The fields of a policy, in the order of {@link PolicyText}'s components. */
enum PolicyField {
  BACKOFF("backoff"),
  JITTER("jitter"),
  MAX_ATTEMPTS("maxAttempts"),
  DEADLINE("deadline"),
  TIMEOUT("timeout"),
  RETRY_ON("retryOn"),
  ABORT_ON("abortOn"),
  IGNORE("ignore");

  /** Its name in stored policies and in errors. */
  final String label;

  PolicyField(String label) {
    this.label = label;
  }
}
