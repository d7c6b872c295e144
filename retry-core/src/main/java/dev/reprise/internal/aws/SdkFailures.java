package dev.reprise.internal.aws;

import dev.reprise.policy.Failure;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.core.retry.RetryUtils;

/** The part of {@link AwsErrorCodes} that needs the SDK's classes. */
final class SdkFailures {
  private static final Set<Integer> RETRIED_STATUSES = Set.of(500, 502, 503, 504);

  private SdkFailures() {}

  static List<String> codes(Throwable error) {
    if (!(error instanceof SdkException failure)) {
      return List.of();
    }
    List<String> codes = new ArrayList<>(ownCodes(failure));
    if (isRetriedWhateverItsCode(failure)) {
      if (codes.isEmpty()) {
        // The first code is the name that people see.
        codes.add(error.getClass().getName());
      }
      codes.add(AwsErrorCodes.RETRYABLE);
    }
    return List.copyOf(codes);
  }

  private static List<String> ownCodes(SdkException error) {
    if (error instanceof AwsServiceException service) {
      AwsErrorDetails details = service.awsErrorDetails();
      String code = details == null ? null : details.errorCode();
      String status = "http-" + service.statusCode();
      return code == null || code.isBlank() ? List.of(status) : List.of(code, status);
    }
    return Failure.causes(error).stream()
        .flatMap(cause -> Stream.ofNullable(connectionCode(cause)))
        .limit(1)
        .toList();
  }

  /**
   * The conditions of the SDK's standard strategy. It cannot be asked itself, since it reads the
   * user's profile and counts each answer against a quota of retries.
   */
  private static boolean isRetriedWhateverItsCode(SdkException error) {
    return RetryUtils.isRetryableException(error)
        || RetryUtils.isThrottlingException(error)
        || RetryUtils.isClockSkewException(error)
        || (error instanceof SdkServiceException service
            && RETRIED_STATUSES.contains(service.statusCode()))
        || Failure.causes(error).stream()
            .anyMatch(cause ->
                cause instanceof IOException
                    || cause instanceof RetryableException
                    || cause instanceof ApiCallAttemptTimeoutException);
  }

  /** These two tell a rule that the request was certainly not carried out. */
  private static @Nullable String connectionCode(Throwable cause) {
    // Apache's two clients and Netty each have a class of this name. The JDK's has only a message.
    if (cause.getClass().getSimpleName().endsWith("ConnectTimeoutException")
        || (cause instanceof SocketTimeoutException
            && String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).startsWith("connect"))) {
      return "ConnectTimeoutError";
    }
    boolean unreachable =
        cause instanceof ConnectException
            || cause instanceof NoRouteToHostException
            || cause instanceof UnknownHostException;
    return unreachable ? "EndpointConnectionError" : null;
  }
}
