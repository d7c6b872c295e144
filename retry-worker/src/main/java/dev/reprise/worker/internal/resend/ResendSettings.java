package dev.reprise.worker.internal.resend;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where to publish. Give one of the two.
 *
 * @param topic The topic for every job.
 * @param originTopics The topics that a job may go back to, if it came from there. A * is any text.
 */
public record ResendSettings(@Nullable String topic, @DefaultValue List<String> originTopics) {}
