package dev.reprise.internal.producer;

/** The largest records on Reprise's topics, in bytes. Each leaves room for the one before it. */
public final class RecordSizes {
  /** On the intake topic: 16 MB of the user's, with a stack trace and our other headers. */
  public static final int JOB = 17 << 20;

  /** On a tier topic, where a job has its dispatch header and perhaps those of a tracer. */
  public static final int DISPATCH = 18 << 20;

  private RecordSizes() {}
}
