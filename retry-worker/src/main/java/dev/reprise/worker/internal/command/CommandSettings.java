package dev.reprise.worker.internal.command;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What to run.
 *
 * @param run The program and its arguments. No shell reads them.
 * @param directory Where it runs. By default, in the worker's own directory.
 * @param environment Its variables. It inherits almost none from the worker.
 */
public record CommandSettings(
    @DefaultValue List<String> run,
    @Nullable String directory,
    @DefaultValue Map<String, String> environment) {
  /** Any of the values may be a secret. */
  @Override
  public String toString() {
    return "CommandSettings" + run.stream().limit(1).toList();
  }
}
