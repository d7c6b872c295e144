package dev.reprise.worker.internal.invoke;

import dev.reprise.policy.Failure;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.JobFailure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a handler's run of one job ended.
 *
 * @param failure null for a success
 * @param bytes what the handler returned, cut to what the service will use
 */
public record Result(@Nullable Failure failure, byte @Nullable [] bytes) {
  private static final Result PLAIN_SUCCESS = new Result(null, null);

  static Result succeeded(Attempt attempt, byte @Nullable [] bytes) {
    if (bytes == null) {
      return PLAIN_SUCCESS;
    }
    if (!attempt.passesResult()) {
      return new Result(null, kept(bytes));
    }
    if (bytes.length <= Outcome.MAX_PASSED_RESULT) {
      return new Result(null, bytes);
    }
    return new Result(resultTooLarge(Outcome.MAX_PASSED_RESULT + " bytes"), kept(bytes));
  }

  static Result failed(Throwable error) {
    JobFailure said = Failures.saidIn(error);
    return new Result(Failures.of(error), said == null ? null : kept(said.result()));
  }

  /** Permanent, because the work is done and a follow-on job must not start from half a result. */
  public static Failure resultTooLarge(String limit) {
    return Failure.named("result-too-large", "The result is larger than " + limit)
        .withVerdict(Failure.Verdict.PERMANENT);
  }

  private static byte @Nullable [] kept(byte @Nullable [] bytes) {
    return bytes == null || bytes.length <= Outcome.MAX_KEPT_RESULT
        ? bytes
        : Arrays.copyOf(bytes, Outcome.MAX_KEPT_RESULT);
  }
}
