package dev.reprise.bench.workload;

/** What a benchmark's handler throws. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  // Frames of about 100 bytes each, as in an application on a framework.
  private static final int FRAMES = 30;

  private Refusal(int job, boolean traced) {
    super("The dependency refused job " + job, null, false, traced);
  }

  static Refusal withoutTrace(int job) {
    return new Refusal(job, false);
  }

  /** With a real stack trace of over 3 KB. Only an engine that reads its frames pays for them. */
  static Refusal withTrace(int job) {
    return callTheDependencyThroughLayers(job, FRAMES);
  }

  private static Refusal callTheDependencyThroughLayers(int job, int layers) {
    return layers == 0 ? new Refusal(job, true) : callTheDependencyThroughLayers(job, layers - 1);
  }
}
