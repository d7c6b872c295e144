package dev.reprise.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.Retrier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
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

    assertThat(new AwsErrorCodes().codes(connect)).containsExactly("ConnectTimeoutError");
    assertThat(new AwsErrorCodes().codes(read)).isEmpty();
  }
}
