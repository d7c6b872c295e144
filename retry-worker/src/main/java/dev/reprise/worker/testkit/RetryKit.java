package dev.reprise.worker.testkit;

import dev.reprise.client.FailedJob;
import dev.reprise.policy.PolicyText;
import dev.reprise.policy.RetryPolicy;
import dev.reprise.wire.internal.JobRequest;
import dev.reprise.wire.internal.Names;
import dev.reprise.worker.Handler;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.invoke.HandlerMethods;
import dev.reprise.worker.internal.invoke.Invoker;
import dev.reprise.worker.internal.invoke.Route;
import dev.reprise.worker.internal.retrying.PolicyAttributes;
import dev.reprise.worker.listener.DurableRetry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.json.JsonMapper;

/**
 * Plays the service in a unit test. It calls handlers as a worker does and decides as a scheduler
 * does, but on the test's thread, and time passes only when the test says so. Jitter is seeded.
 *
 * <pre>{@code
 * RetryKit kit = new RetryKit().handlersOf(new Charges(gateway));
 * KitJob job = kit.submit(FailedJob.of("billing", "charge", json).policy(policy));
 * kit.runToEnd();
 * assertThat(job.state()).isEqualTo(KitJob.State.SUCCEEDED);
 * }</pre>
 */
public final class RetryKit {
  /** Holds the handlers that name no queue, which in the kit serve all. */
  private static final String ANY_QUEUE = "-any-";

  private final Handlers handlers = new Handlers(List.of(ANY_QUEUE));
  private final StandardEnvironment environment = new StandardEnvironment();
  private final Map<String, Object> properties = new HashMap<>();
  private final Map<String, PolicyText> named = new HashMap<>();
  private final Map<String, PolicyText> ofQueues = new HashMap<>();
  private final JsonMapper json;
  private final Timeline timeline;

  public RetryKit() {
    this(JsonMapper.shared());
  }

  /** Binds values and writes results with the application's own mapper. */
  public RetryKit(JsonMapper json) {
    this.json = json;
    timeline = new Timeline(new Invoker(json, ObservationRegistry.NOOP), this::route);
    environment.getPropertySources().addFirst(new MapPropertySource("kit", properties));
  }

  /** Gives a value to a {@code ${...}} placeholder in annotations that are read later. */
  public RetryKit property(String name, String value) {
    properties.put(name, value);
    return this;
  }

  /** Adds the object's {@code @RetryHandler} methods. */
  public RetryKit handlersOf(Object bean) {
    new HandlerMethods(json, environment::resolveRequiredPlaceholders).register(bean, handlers);
    return this;
  }

  /** Adds a handler for the type, in any queue. */
  public RetryKit handler(String type, Handler handler) {
    handlers.register(null, type, handler);
    return this;
  }

  /** Stands in for a policy that is stored in the service. */
  public RetryKit namedPolicy(String name, RetryPolicy policy) {
    named.put(Names.policy(name), policy.text());
    return this;
  }

  /** Stands in for a queue's default policy. */
  public RetryKit queuePolicy(String queue, RetryPolicy policy) {
    ofQueues.put(Names.queue(queue), policy.text());
    return this;
  }

  /** The policy that {@link DurableRetry} gives a listener method. */
  public RetryPolicy policyOf(Class<?> type, String methodName) {
    DurableRetry annotation =
        Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type))
            .filter(method -> method.getName().equals(methodName))
            .flatMap(method -> Stream.of(method, type))
            .map(element -> AnnotatedElementUtils.findMergedAnnotation(element, DurableRetry.class))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    type.getName() + " has no method " + methodName + " with @DurableRetry"));
    UnaryOperator<String> resolve = environment::resolveRequiredPlaceholders;
    String name = resolve.apply(annotation.policy());
    return RetryPolicy.parse(
        PolicyAttributes.of(annotation, resolve)
            .over(name.isBlank() ? PolicyText.NONE : namedPolicy(name)));
  }

  /** Accepts a job. Nothing runs until {@link #advance} or {@link #runToEnd}. */
  public KitJob submit(FailedJob job) {
    JobRequest request = JobRequest.read(job.toRequest().write());
    PolicyText base =
        request.policyName() == null
            ? ofQueues.getOrDefault(request.queue(), PolicyText.NONE)
            : namedPolicy(request.policyName());
    return timeline.accept(request, RetryPolicy.parse(request.policy().over(base)));
  }

  /** Gives a dead job a fresh allowance of attempts and a fresh deadline, due at once. */
  public void replay(KitJob job) {
    timeline.replay(job);
  }

  /** Moves the clock on, and runs each attempt at the time that it falls due. */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back");
    }
    timeline.runUntil(timeline.now().plus(time));
  }

  /** Moves the clock on until no job is waiting. */
  public void runToEnd() {
    timeline.runUntil(null);
  }

  /** The virtual time, for code under test that takes a clock. */
  public Clock clock() {
    InstantSource source = timeline::now;
    return source.withZone(ZoneOffset.UTC);
  }

  private PolicyText namedPolicy(String name) {
    PolicyText policy = named.get(Names.policy(name));
    if (policy == null) {
      throw new IllegalArgumentException("The policy " + name + " is unknown; call namedPolicy");
    }
    return policy;
  }

  private Route route(JobRequest job) {
    return handlers
        .find(job.queue(), job.type())
        .or(() -> handlers.find(ANY_QUEUE, job.type()))
        .orElseThrow(() ->
            new IllegalStateException(
                "No handler takes the type " + job.type() + " in queue " + job.queue()));
  }
}
