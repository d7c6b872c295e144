package dev.reprise.internal.aws;

import dev.reprise.policy.ErrorCodeReader;
import java.util.List;

/**
 * Names a failure of the AWS SDK v2 by its error code, such as {@code ThrottlingException}, and its
 * status, such as {@code http-400}. A failure to connect gets the name that botocore gives it:
 * {@code EndpointConnectionError} or {@code ConnectTimeoutError}.
 */
public final class AwsErrorCodes implements ErrorCodeReader {
  /** A further name of a failure that the SDK would retry for its status, its kind or its cause. */
  public static final String RETRYABLE = "aws-retryable";

  @Override
  public List<String> codes(Throwable error) {
    // The SDK is optional, so its classes are touched only once one of its exceptions turns up.
    return error.getClass().getName().startsWith("software.amazon.awssdk.")
        ? SdkFailures.codes(error)
        : List.of();
  }
}
