package dev.reprise.worker.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Failure.Verdict;
import dev.reprise.worker.Attempt;
import dev.reprise.worker.Batch;
import dev.reprise.worker.Direct;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.RetryHandler;
import dev.reprise.worker.TestJob;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import tools.jackson.databind.json.JsonMapper;

class HandlerMethodsTest {
  record Point(int x) {}

  abstract static class Generic<T> {
    @RetryHandler("generic")
    String typeOf(T value) {
      return value.getClass().getSimpleName();
    }
  }

  static class Good extends Generic<Point> {
    @RetryHandler
    String text(Attempt attempt, String text) {
      return attempt.number() + text;
    }

    @RetryHandler("points")
    int sum(List<Point> points) {
      return points.stream().mapToInt(Point::x).sum();
    }

    @RetryHandler(value = "each", batchSize = "10")
    void each(List<Point> points) throws IOException {
      throw new IOException("all " + points.size());
    }
  }

  private final Handlers handlers = new Handlers(List.of());

  @Test
  void bindsTextAndGenericJson() {
    register(new Good());

    assertThat(call(TestJob.of("default").value("é")).bytes()).asString(UTF_8).isEqualTo("2é");
    assertThat(call(TestJob.of("default")).bytes()).asString(UTF_8).isEqualTo("2null");
    assertThat(call(TestJob.of("points").value("[{\"x\":1},{\"x\":2}]")).bytes())
        .asString(UTF_8)
        .isEqualTo("3");
    assertThat(call(TestJob.of("generic").value("{\"x\":1}")).bytes())
        .asString(UTF_8)
        .isEqualTo("Point");
  }

  @Test
  void aValueThatCannotBeReadIsNotRetried() {
    register(new Good());

    assertThat(
            List.of(
                TestJob.of("default").value(new byte[] {(byte) 0xC3}),
                TestJob.of("points").value("[")))
        .extracting(job -> call(job).failure())
        .allMatch(f ->
            f.name().equals("unreadable-value") && f.verdict() == Verdict.PERMANENT_UNLESS_LISTED);
  }

  @Test
  void aListOfValuesFailsTogether() {
    register(new Good());
    TestJob good = TestJob.of("each").value("{\"x\":1}");

    var results =
        Direct.call(
            handlers.find("default", "each").orElseThrow(),
            good,
            TestJob.of("each").value("?"),
            good);

    assertThat(results)
        .extracting(result -> result.failure().message())
        .containsExactly("all 2", "The value is not JSON for Point", "all 2");
  }

  @Test
  void callsGoThroughTheBeansProxy() {
    var proxy = new ProxyFactory(new Good());
    proxy.addAdvice((MethodInterceptor) call -> "advised " + call.proceed());
    register(proxy.getProxy());

    assertThat(call(TestJob.of("default").value("!")).bytes())
        .asString(UTF_8)
        .isEqualTo("advised 2!");
  }

  static class TwoValues {
    @RetryHandler
    void run(String one, byte[] other) {}
  }

  static class BatchWithoutSize {
    @RetryHandler
    void run(Batch<String> batch) {}
  }

  static class PlainFuture {
    @RetryHandler
    Future<String> run() {
      return new FutureTask<>(() -> "");
    }
  }

  @Test
  void refusesWhatCannotWorkAndNamesTheMethod() {
    assertThatThrownBy(() -> register(new TwoValues()))
        .hasMessageContainingAll("TwoValues.run", "only the job's value");
    assertThatThrownBy(() -> register(new BatchWithoutSize()))
        .hasMessageContaining("set batchSize");
    assertThatThrownBy(() -> register(new PlainFuture()))
        .hasMessageContaining("return a CompletableFuture");
    register(new Good());
    assertThatThrownBy(() -> register(new Good())).hasMessageContaining("two handlers");
    handlers.seal();
    assertThatThrownBy(() -> handlers.register(null, "late", attempt -> null))
        .hasMessageContaining("has started");
  }

  private void register(Object bean) {
    new HandlerMethods(JsonMapper.shared(), text -> text).register(bean, handlers);
  }

  private Result call(TestJob job) {
    return Direct.call(handlers.find("default", job.build().type()).orElseThrow(), job).get(0);
  }
}
