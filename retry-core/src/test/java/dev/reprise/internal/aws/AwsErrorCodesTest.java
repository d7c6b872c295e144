package dev.reprise.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.Decision;
import dev.reprise.policy.Failure;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.Retrier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.internal.AwsErrorCode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.Crc32MismatchException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.AcquireInitialTokenRequest;
import software.amazon.awssdk.retries.api.RefreshRetryTokenRequest;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.retries.api.RetryToken;
import software.amazon.awssdk.retries.api.TokenAcquisitionFailedException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** The real SDK against a local server that answers with the error codes that a test lines up. */
class AwsErrorCodesTest {
  private final Queue<String> codes = new ConcurrentLinkedQueue<>();
  private final List<String> failures = new ArrayList<>();
  private HttpServer server;
  private DynamoDbClient client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    // With all of this given, the SDK reads no profile and asks no metadata service.
    DynamoDbClient plain =
        DynamoDbClient.builder()
            .endpointOverride(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
            .region(Region.EU_WEST_1)
            .defaultsMode(DefaultsMode.STANDARD)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
            .overrideConfiguration(options ->
                options
                    .retryStrategy(AwsRetryStrategy.doNotRetry())
                    .defaultProfileFile(ProfileFile.aggregator().build()))
            .build();
    RetryPolicy policy =
        RetryPolicy.builder()
            .backoff(Backoff.parse("1ms"))
            .maxAttempts(3)
            .retryOn("@aws")
            .ignore("ResourceNotFoundException")
            .build();
    client =
        Retrier.builder(policy)
            .after(attempt -> failures.add(attempt.failure().name()))
            .build()
            .wrap(DynamoDbClient.class, plain);
  }

  @AfterEach
  void stop() {
    client.close();
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String code = codes.poll();
    String json =
        code == null ? "{\"TableNames\":[\"orders\"]}" : "{\"__type\":\"a#" + code + "\"}";
    exchange.getRequestBody().readAllBytes();
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(code == null ? 200 : 400, json.length());
    exchange.getResponseBody().write(json.getBytes(UTF_8));
    exchange.close();
  }

  @Test
  void listedCodesAreRetriedEvenWithoutAClassOfTheirOwn() {
    codes.addAll(List.of("RequestThrottled", "ProvisionedThroughputExceededException"));

    assertThat(client.listTables().tableNames()).containsExactly("orders");
    assertThat(failures)
        .containsExactly("RequestThrottled", "ProvisionedThroughputExceededException");
  }

  @Test
  void anyOtherCodeIsThrownAtOnce() {
    codes.add("AccessDeniedException");

    assertThatThrownBy(client::listTables).isInstanceOf(DynamoDbException.class);
    assertThat(failures).containsExactly("AccessDeniedException");
  }

  @Test
  void anIgnoredCodeGivesNoResult() {
    codes.add("ResourceNotFoundException");

    assertThat(client.describeTable(table -> table.tableName("gone"))).isNull();
  }

  @Test
  void aRefusedConnectionIsRetriedUnderBotocoresName() {
    server.stop(0);

    assertThatThrownBy(client::listTables).isInstanceOf(SdkClientException.class);
    assertThat(failures).hasSize(3).containsOnly("EndpointConnectionError");
  }

  @Test
  void aTimeoutHasACodeOnlyWhileConnecting() {
    var connect = SdkClientException.create("", new SocketTimeoutException("Connect timed out"));
    var read = SdkClientException.create("", new SocketTimeoutException("Read timed out"));

    assertThat(Failure.of(connect).name()).isEqualTo("ConnectTimeoutError");
    assertThat(Failure.of(read).name()).isEqualTo(SdkClientException.class.getName());
    assertThat(Failure.of(read).names()).doesNotContain("ConnectTimeoutError");
  }

  @Test
  void theListRetriesJustWhatTheSdkWould() {
    RetryStrategy sdk =
        AwsRetryStrategy.forRetryMode(
            RetryMode.STANDARD, () -> ProfileFile.aggregator().build(), "default");
    List<SdkException> errors = new ArrayList<>();
    Stream.of(
            AwsErrorCode.RETRYABLE_ERROR_CODES,
            AwsErrorCode.THROTTLING_ERROR_CODES,
            AwsErrorCode.DEFINITE_CLOCK_SKEW_ERROR_CODES,
            AwsErrorCode.POSSIBLE_CLOCK_SKEW_ERROR_CODES,
            Set.of("LimitExceededException", "AccessDenied", "NoSuchKey"))
        .flatMap(Set::stream)
        .forEach(code -> errors.add(serviceError(400, code)));
    IntStream.range(400, 512).forEach(status -> errors.add(serviceError(status, "Other")));
    errors.addAll(
        List.of(
            SdkClientException.create("read", new SocketTimeoutException("Read timed out")),
            SdkClientException.create("reset", new UncheckedIOException(new IOException())),
            SdkClientException.create("no credentials"),
            RetryableException.create("checksum"),
            Crc32MismatchException.builder().message("checksum").build(),
            ApiCallAttemptTimeoutException.create(1000),
            ApiCallTimeoutException.create(1000),
            AbortedException.create("interrupted")));
    RetryPolicy policy = RetryPolicy.builder().retryOn("@aws").build();

    assertThat(errors)
        .allSatisfy(error -> {
          var decision = policy.decide(1, Failure.of(error), Instant.EPOCH, null, new Random(1));
          assertThat(decision instanceof Decision.Retry).isEqualTo(retries(sdk, error));
        });
  }

  private static boolean retries(RetryStrategy sdk, SdkException error) {
    // Each scope has a quota of its own.
    var request = AcquireInitialTokenRequest.create(UUID.randomUUID().toString());
    RetryToken token = sdk.acquireInitialToken(request).token();
    try {
      sdk.refreshRetryToken(RefreshRetryTokenRequest.builder().token(token).failure(error).build());
      return true;
    } catch (TokenAcquisitionFailedException _) {
      return false;
    }
  }

  private static AwsServiceException serviceError(int status, String code) {
    return AwsServiceException.builder()
        .statusCode(status)
        .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).errorMessage(code).build())
        .build();
  }
}
