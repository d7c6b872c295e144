package dev.reprise.worker.internal.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Topics;
import dev.reprise.worker.Handler;
import dev.reprise.worker.Handlers;
import dev.reprise.worker.internal.command.CommandHandler;
import dev.reprise.worker.internal.http.HttpHandler;
import dev.reprise.worker.internal.link.Clients;
import dev.reprise.worker.internal.resend.ResendHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Makes and registers the handlers of {@code reprise.worker.handlers}, and closes them. */
final class ConfiguredHandlers implements AutoCloseable {
  private static final String HTTP_CLIENT =
      "org.apache.hc.client5.http.impl.async.HttpAsyncClients";

  private final List<Runnable> closers = new ArrayList<>();

  ConfiguredHandlers(
      Map<String, HandlerProperties> configured,
      Handlers handlers,
      Clients clients,
      Topics topics) {
    configured.forEach((type, properties) -> {
      try {
        handlers.register(properties.queue(), type, create(type, properties, clients, topics));
      } catch (IllegalArgumentException e) {
        close();
        throw new IllegalStateException(
            "reprise.worker.handlers." + type + ": " + e.getMessage(), e);
      }
    });
  }

  private Handler create(String type, HandlerProperties given, Clients clients, Topics topics) {
    if (Stream.of(given.http(), given.command(), given.kafka()).filter(Objects::nonNull).count()
        != 1) {
      throw new IllegalArgumentException("give exactly one of http, command and kafka");
    }
    if (given.http() != null) {
      if (!ClassUtils.isPresent(HTTP_CLIENT, null)) {
        throw new IllegalArgumentException(
            "an http handler needs the dependency org.apache.httpcomponents.client5:httpclient5");
      }
      checkResolved("http.url", given.http().url());
      checkResolved("http.signing-secret", given.http().signingSecret());
      given.http().headers().forEach((name, text) -> checkResolved("http.headers." + name, text));
      var http = new HttpHandler(given.http());
      closers.add(http::close);
      return http;
    }
    if (given.command() != null) {
      given
          .command()
          .environment()
          .forEach((name, text) -> checkResolved("command.environment." + name, text));
      var command = new CommandHandler(given.command());
      closers.add(command::close);
      return command;
    }
    var resend = new ResendHandler(type, requireNonNull(given.kafka()), clients, topics);
    closers.add(resend::close);
    return resend;
  }

  /**
   * Spring leaves a placeholder in place when its variable is missing, and every job would fail.
   */
  private static void checkResolved(String field, @Nullable String text) {
    Matcher placeholder = Pattern.compile("\\$\\{[\\w.-]+}").matcher(requireNonNullElse(text, ""));
    if (placeholder.find()) {
      throw new InvalidFieldException(field, placeholder.group() + " is not set");
    }
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
