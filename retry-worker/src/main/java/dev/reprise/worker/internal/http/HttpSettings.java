package dev.reprise.worker.internal.http;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where and how to send jobs.
 *
 * @param url An http or https URL. In its path and query, {id} and {key} stand for the job's.
 * @param method The request's method.
 * @param headers Headers for every request.
 * @param forwardHeaders The names of the job's headers to pass on.
 * @param signingSecret A Standard Webhooks secret, with which every request is signed.
 */
public record HttpSettings(
    @DefaultValue("") String url,
    @DefaultValue("POST") String method,
    @DefaultValue Map<String, String> headers,
    @DefaultValue List<String> forwardHeaders,
    @Nullable String signingSecret) {
  /** Any of the values may be a secret. */
  @Override
  public String toString() {
    return "HttpSettings[" + method + "]";
  }
}
