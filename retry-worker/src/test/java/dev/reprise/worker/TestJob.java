package dev.reprise.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.wire.Header;
import dev.reprise.wire.Origin;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import dev.reprise.wire.internal.Terms;
import dev.reprise.wire.internal.Tier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Builds a dispatch: attempt 2 of 5, due at once, for the fast tier's first partition. */
public final class TestJob {
  private final StandIn scheduler;
  private final String queue;
  private final String type;
  private final List<Header> headers = new ArrayList<>();
  private String id = UUID.randomUUID().toString();
  private byte[] key;
  private byte[] value;
  private int attempt = 2;
  private long dueAt;
  private Duration timeout = Duration.ofMinutes(5);
  private Long deadline;
  private Origin origin;
  private boolean passResult;
  private Tier tier = Tier.FAST;
  private int partition;
  private String ticket = UUID.randomUUID().toString();
  private boolean terms;
  private boolean again;
  private int suspicion;
  private String policy;

  TestJob(StandIn scheduler, String queue, String type) {
    this.scheduler = scheduler;
    this.queue = queue;
    this.type = type;
    terms = scheduler == null || scheduler.terms;
  }

  /** A job for calling a handler directly. */
  public static TestJob of(String type) {
    return new TestJob(null, "default", type);
  }

  public TestJob id(String id) {
    this.id = id;
    return this;
  }

  public TestJob key(String text) {
    key = text.getBytes(UTF_8);
    return this;
  }

  public TestJob value(String text) {
    return value(text.getBytes(UTF_8));
  }

  public TestJob value(byte[] bytes) {
    value = bytes;
    return this;
  }

  public TestJob header(String name, String text) {
    headers.add(text == null ? new Header(name, null) : Header.of(name, text));
    return this;
  }

  public TestJob number(int number) {
    attempt = number;
    return this;
  }

  public TestJob dueAt(long millis) {
    dueAt = millis;
    return this;
  }

  public TestJob timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  public TestJob deadline(long millis) {
    deadline = millis;
    return this;
  }

  public TestJob origin(Origin place) {
    origin = place;
    return this;
  }

  public TestJob passResult() {
    passResult = true;
    return this;
  }

  public TestJob tier(Tier tier) {
    this.tier = tier;
    return this;
  }

  public TestJob partition(int number) {
    partition = number;
    return this;
  }

  public TestJob withoutTerms() {
    terms = false;
    return this;
  }

  /** Makes this a second copy of that dispatch. */
  public TestJob again(Dispatch first) {
    ticket = first.ticket();
    id = first.id();
    again = true;
    return this;
  }

  public TestJob suspicion(int level) {
    suspicion = level;
    return this;
  }

  public TestJob policy(String... fields) {
    policy = String.join("\n", fields);
    return this;
  }

  public Dispatch build() {
    var payload = new Payload(key, value, headers);
    return new Dispatch(
        ticket,
        queue,
        id,
        type,
        attempt,
        5,
        dueAt,
        timeout.toMillis(),
        deadline,
        origin,
        passResult,
        payload,
        // The partition is one that the outcomes topic does not have.
        terms ? new Terms(7, again, false, suspicion, policy, 0) : null);
  }

  public Attempt attempt() {
    return new Attempt(build());
  }

  public Dispatch send() {
    Dispatch job = build();
    scheduler.send(job.toRecord(scheduler.topics.tier(queue, tier), partition));
    return job;
  }

  /** Sends the job and waits for its outcome. */
  public Outcome run() {
    return scheduler.outcomeOf(send());
  }
}
