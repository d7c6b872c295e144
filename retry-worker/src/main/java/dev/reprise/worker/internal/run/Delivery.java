package dev.reprise.worker.internal.run;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** How far one record has come, as its consumer and its runner both see it. */
public final class Delivery {
  private enum Stage {
    WAITING,
    WITHDRAWN,
    STARTED,
    DONE
  }

  private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.WAITING);
  private volatile long endsBy;
  private volatile boolean leads;
  private volatile boolean revoked;
  private volatile @Nullable Delivery original;

  /** Keeps the job from starting, or if it has, from starting another attempt. */
  public void withdraw() {
    revoked = true;
    stage.compareAndSet(Stage.WAITING, Stage.WITHDRAWN);
  }

  public boolean isWithdrawn() {
    return stage.get() == Stage.WITHDRAWN;
  }

  /** Whether the job has started, and its last outcome is not yet acknowledged. */
  public boolean isUnderWay() {
    return stage.get() == Stage.STARTED && !isDone();
  }

  /** Whether Kafka has the outcome, so that the offset may be committed. */
  public boolean isDone() {
    Delivery first = original;
    return stage.get() == Stage.DONE || (first != null && first.isDone());
  }

  /** For a job under way: when, on the service's clock, it will have timed out. */
  public long endsBy() {
    return endsBy;
  }

  /** False if the job has been withdrawn. */
  boolean start(long endsBy) {
    this.endsBy = endsBy;
    return stage.compareAndSet(Stage.WAITING, Stage.STARTED);
  }

  /** Starts a further attempt. False if the partition has been given up since the first. */
  boolean resume(long endsBy) {
    this.endsBy = endsBy;
    return !revoked;
  }

  boolean isRevoked() {
    return revoked;
  }

  /** Notes that this is the copy of its attempt that really runs. */
  void lead() {
    leads = true;
  }

  boolean leads() {
    return leads;
  }

  void finish() {
    stage.set(Stage.DONE);
  }

  /** Makes this second copy of an attempt done when the first is. */
  void follow(Delivery first) {
    original = first;
    endsBy = first.endsBy;
    stage.compareAndSet(Stage.WAITING, Stage.STARTED);
  }
}
