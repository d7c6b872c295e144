package dev.reprise.examples;

import dev.reprise.examples.LocalServer.Reply;
import dev.reprise.policy.Backoff;
import dev.reprise.policy.Jitter;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.retrier.Retrier;
import dev.reprise.retrier.RetryLog;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Wraps a real AWS client, which talks to a local server that throttles it twice. */
public final class Botobackoff {
  /** What botobackoff does by default. */
  static final RetryPolicy DEFAULTS =
      RetryPolicy.builder()
          .backoff(Backoff.parse("steps(0s, 400ms, 800ms, 1.6s)"))
          .jitter(Jitter.percent(50))
          .retryOn("@aws")
          .build();

  private Botobackoff() {}

  public static void main(String[] arguments) throws IOException {
    run(System.out::println);
  }

  static void run(Consumer<String> out) throws IOException {
    try (LocalServer server = throttlingDynamoDb();
        DynamoDbClient plain = clientOf(server)) {
      Retrier retrier = Retrier.builder(DEFAULTS).beforeSleep(RetryLog.to(out, "dynamo")).build();

      DynamoDbClient dynamo = retrier.wrap(DynamoDbClient.class, plain);
      out.accept("Tables: " + dynamo.listTables().tableNames());

      DynamoDbClient lenient =
          retrier
              .withPolicy(policy -> policy.ignore("ResourceNotFoundException"))
              .wrap(DynamoDbClient.class, plain);
      out.accept("A missing table: " + lenient.describeTable(table -> table.tableName("gone")));
    }
  }

  /** The SDK's own retries are off, or the two would multiply. */
  private static DynamoDbClient clientOf(LocalServer server) {
    return DynamoDbClient.builder()
        .endpointOverride(server.uri())
        .region(Region.EU_WEST_1)
        .defaultsMode(DefaultsMode.STANDARD)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("example", "example")))
        .overrideConfiguration(options ->
            options
                .retryStrategy(AwsRetryStrategy.doNotRetry())
                .defaultProfileFile(ProfileFile.aggregator().build()))
        .build();
  }

  private static LocalServer throttlingDynamoDb() throws IOException {
    var calls = new AtomicInteger();
    return new LocalServer(
        0,
        (exchange, request) -> {
          if (calls.incrementAndGet() <= 2) {
            return new Reply(400, "{\"__type\": \"ThrottlingException\"}");
          }
          return request.contains("gone")
              ? new Reply(400, "{\"__type\": \"ResourceNotFoundException\"}")
              : new Reply(200, "{\"TableNames\": [\"orders\"]}");
        });
  }
}
